# Usage: Rscript ppr.R TABLE K [TABLE K ...]. Prints the seconds and directions of stats::ppr on each table.
arguments <- matrix(commandArgs(trailingOnly = TRUE), nrow = 2)
results <- lapply(seq_len(ncol(arguments)), function(i) {
  table <- as.matrix(read.csv(arguments[1, i]))
  k <- as.integer(arguments[2, i])
  x <- table[, -ncol(table)]
  y <- table[, ncol(table)]
  seconds <- Inf
  for (attempt in seq_len(if (length(x) < 1e6) 3 else 1)) {
    seconds <- min(seconds, system.time(model <- ppr(x, y, nterms = k, max.terms = k + 2))[["elapsed"]])
  }
  list(seconds = seconds, directions = t(matrix(model$alpha, ncol = k)))
})
cat(jsonlite::toJSON(results, auto_unbox = TRUE, digits = 10), "\n")
