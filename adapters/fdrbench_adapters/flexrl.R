link <- function(a, b, kinds, options) {
  # The larger file must be B. FlexRL favours earlier rows, so both files are shuffled.
  swap <- nrow(a) > nrow(b)
  files <- if (swap) list(b, a) else list(a, b)
  orders <- lapply(files, function(file) sample.int(nrow(file)))

  # Both files share the codes 1 to K, and 0 is missing.
  values <- lapply(rbind(a, b), function(column) unique(column[!is.na(column)]))
  encode <- function(file, order, source) {
    data.frame(Map(match, file[order, , drop = FALSE], values, nomatch = 0), source = source)
  }
  codes <- Map(encode, files, orders, c("A", "B"))

  run <- if (utils::packageVersion("FlexRL") >= "1.0") run_version_1 else run_version_0
  delta <- run(
    codes[[1]], codes[[2]], lengths(values),
    options$iterations, options$burn_in, options$gibbs_iterations, options$gibbs_burn_in
  )$Delta
  pairs <- data.frame(orders[[1]][delta$i], orders[[2]][delta$j], delta$x)
  names(pairs) <- c(if (swap) c("b_row", "a_row") else c("a_row", "b_row"), "probability")
  pairs[pairs$probability >= options$min_probability, ]
}

# In both versions every field is stable, with at most 10% of mistakes. The music would open a browser.
run_version_0 <- function(small, large, sizes, ...) {
  data <- list(
    A = small, B = large, Nvalues = sizes, PIVs_config = lapply(sizes, function(size) list(stable = TRUE)),
    controlOnMistakes = rep(TRUE, length(sizes)), sameMistakes = TRUE,
    phiMistakesAFixed = FALSE, phiMistakesBFixed = FALSE
  )
  FlexRL::stEM(data, ..., musicOn = FALSE)
}

run_version_1 <- function(small, large, sizes, ...) {
  stable <- list(dynamics = "stable", bound_mistakes = c(0.1, 0.1), fix_mistakes = c(NA, NA))
  data <- list(
    encodedA = small, encodedB = large, n_values = sizes, PIVs_config = lapply(sizes, function(size) stable),
    same_mistakes = TRUE
  )
  FlexRL::StEM(data, ..., music_on = FALSE)
}
