STARTS <- 3
MOST_ITERATIONS <- 5000

link <- function(a, b, kinds, options) {
  fields <- names(a)
  dates <- kinds == "date"
  a[dates] <- lapply(a[dates], as.character)
  b[dates] <- lapply(b[dates], as.character)
  # With identical inputs fastLink would look for duplicates within one file.
  a$file <- "a"
  b$file <- "b"
  named <- if (any(kinds == "name")) fields[kinds == "name"]
  # With one field, fastLink loses the pairs of all its levels if two of them pass the threshold.
  partial <- if (length(fields) > 1) named
  numbered <- if (any(kinds == "number")) fields[kinds == "number"]

  # fastLink crashes on "jaro", which is the same as "jw" with no weight for a shared prefix.
  jaro <- options$string_method == "jaro"

  # EM starts from random values, and does not always converge. Each new start has ten times the tolerance.
  for (start in seq_len(STARTS)) {
    fit <- fastLink::fastLink(
      a, b, fields,
      stringdist.match = named, numeric.match = numbered, partial.match = partial,
      stringdist.method = if (jaro) "jw" else options$string_method, jw.weight = if (jaro) 0 else 0.1,
      cut.a = options$cut_a, cut.p = options$cut_p,
      threshold.match = options$min_probability, dedupe.matches = options$dedupe,
      tol.em = options$tolerance * 10^(start - 1), n.cores = 1
    )
    if (fit$EM$iter.converge <= MOST_ITERATIONS) {
      # With no links, all three are NULL.
      pairs <- list(a_row = fit$matches$inds.a, b_row = fit$matches$inds.b, probability = fit$posterior)
      return(data.frame(lapply(pairs, as.numeric)))
    }
  }
  stop("EM did not converge from ", STARTS, " starts; raise the option tolerance")
}
