# Answers each request of c50.py with a line: seconds, rules, conditions, then the predictions.
library(C50)

answer <- function(told, folder) {
  X <- read.csv(file.path(folder, "X.csv"), blank.lines.skip = FALSE)
  factors <- startsWith(names(X), "factor")
  X[factors] <- lapply(X[factors], function(x) factor(ifelse(is.na(x), NA, paste0("v", x))))
  matrix <- as.matrix(read.table(file.path(folder, "matrix.txt")))
  classes <- paste0("c", seq_len(nrow(matrix)) - 1)
  dimnames(matrix) <- list(classes, classes)
  y <- factor(paste0("c", scan(file.path(folder, "y.txt"), quiet = TRUE)), classes)
  train <- seq_along(y)
  flat <- length(unique(matrix[row(matrix) != col(matrix)])) == 1
  seconds <- system.time(model <- C5.0(
    X[train, , drop = FALSE], y, rules = TRUE, control = C5.0Control(seed = 0),
    costs = if (!flat && told == "matrix") t(matrix),  # its rows are the predicted classes
    weights = if (!flat && told == "weights") unname(rowSums(matrix)[y])
  ))[["elapsed"]]
  if (!nzchar(model$rules)) stop(model$output)
  counts <- regmatches(model$rules, gregexpr('(?<=conds=")[0-9]+', model$rules, perl = TRUE))[[1]]
  predicted <- match(predict(model, X[-train, , drop = FALSE]), classes) - 1
  c(seconds, length(counts), sum(as.integer(counts)), predicted)
}

requests <- file("stdin", "r")
while (length(request <- readLines(requests, 2))) {
  cat(answer(request[1], request[2]), "\n")
  flush(stdout())
}
