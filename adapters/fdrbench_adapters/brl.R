# Left to itself, BRL compares every field by edit distance.
TYPES <- c(exact = "bi", name = "lv", number = "nu", date = "bi")
BREAKS <- list(exact = 0, name = c(0, 0.25, 0.5), number = c(0, 1), date = 0)

link <- function(a, b, kinds, options) {
  # The larger file must go first.
  swap <- nrow(b) > nrow(a)
  large <- if (swap) b else a
  small <- if (swap) a else b
  comparisons <- BRL::compareRecords(
    large, small,
    flds = names(a), types = unname(TYPES[kinds]), breaks = unname(BREAKS[kinds])
  )
  # The sampler would otherwise reset the seed to 0.
  chain <- BRL::bipartiteGibbs(comparisons, options$iterations, seed = options$seed)$Z
  kept <- chain[, seq(options$burn_in + 1, options$iterations), drop = FALSE]

  # A pair's probability is its share of the draws. Labels past the large file mean no link.
  linked <- kept <= nrow(large)
  draws <- rle(sort((row(kept)[linked] - 1) * nrow(large) + kept[linked] - 1))
  pairs <- data.frame(draws$values %/% nrow(large) + 1, draws$values %% nrow(large) + 1, draws$lengths / ncol(kept))
  names(pairs) <- c(if (swap) c("a_row", "b_row") else c("b_row", "a_row"), "probability")
  pairs[pairs$probability >= options$min_probability, ]
}
