# Every column holds ranks. A missing value is rank 0, so it is learnt and drawn like any other.

# rpart tries every split of a factor's levels, so its time doubles with each level of a predictor.
MOST_PREDICTOR_LEVELS <- 12
MOST_LEVELS <- 60

fit_synthpop <- function(ranks, options) {
  most <- c(rep(MOST_PREDICTOR_LEVELS, ncol(ranks) - 1), MOST_LEVELS)
  few <- lengths(lapply(ranks, unique)) <= most
  # The rest stay numbers. synthpop draws those from donors too, so it never invents a rank.
  ranks[few] <- lapply(ranks[few], factor)
  list(data = ranks, leaf_size = options$leaf_size)
}

sample_synthpop <- function(model, size, seed) {
  set.seed(seed)
  data <- model$data
  # synthpop refuses fewer than two columns that vary. A first column is only resampled in any case.
  if (sum(lengths(lapply(data, unique)) > 1) < 2) {
    return(data[sample.int(nrow(data), size, replace = TRUE), , drop = FALSE])
  }
  # syn() evaluates the tree's arguments outside this function, so it must be given their values.
  arguments <- list(quote(data), k = size, cart.minbucket = model$leaf_size, seed = seed, print.flag = FALSE)
  do.call(synthpop::syn, arguments)$syn
}

fit_arf <- function(ranks, options) {
  # arf would treat numbers as continuous.
  data <- data.frame(lapply(ranks, factor))
  forest <- arf::adversarial_rf(
    data,
    num_trees = options$trees, min_node_size = options$leaf_size, verbose = FALSE, parallel = FALSE
  )
  arf::forde(forest, data, parallel = FALSE)
}

sample_arf <- function(model, size, seed) {
  set.seed(seed)
  arf::forge(model, size, parallel = FALSE)
}
