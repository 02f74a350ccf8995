# R's side of the bridge. Python calls these functions with values, and never sends code.

as_frame <- function(columns, dates) {
  columns[dates] <- lapply(columns[dates], .Date)
  list2DF(columns)
}

# Doubles, because R's integer NA would reach Python as -2147483648.
as_numbers <- function(table) {
  if (!is.data.frame(table)) stop("the function must return a data frame")
  numbers <- function(column) as.numeric(if (is.factor(column)) as.character(column) else column)
  suppressWarnings(lapply(table, numbers))
}

# The function is in the script or, written as package::name, in a package.
find_function <- function(script, name) {
  home <- new.env(parent = globalenv())
  for (file in script) source(file, local = home, encoding = "UTF-8", chdir = TRUE)
  parts <- strsplit(name, "::", fixed = TRUE)[[1]]
  if (length(parts) == 2) getExportedValue(parts[1], parts[2]) else get(name, home, mode = "function")
}

# An error comes back as its message alone. R's own report would print the call, with the records in it.
attempt <- function(callee, arguments, seed) {
  set.seed(seed)
  tryCatch(
    list(do.call(callee, arguments), character()),
    packageNotFoundError = function(error) {
      list(NULL, sprintf('the R package %1$s is missing; in R, run install.packages("%1$s")', error$package))
    },
    error = function(error) list(NULL, enc2utf8(paste(conditionMessage(error), collapse = " ")))
  )
}
