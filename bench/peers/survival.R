# Usage: Rscript survival.R FOLDS [TABLE.json ...]. Prints tables with the linear predictor of a Cox model for each row,
# fitted without that row's fold, and MASS's Insurance with the p-values of a Poisson model with an offset.
library(survival)
arguments <- commandArgs(trailingOnly = TRUE)
folds <- as.integer(arguments[1])

prepared <- function(table, time, status, inputs) na.omit(data.frame(table[inputs], status = as.integer(status), y = time))
deaths <- colon[colon$etype == 2, ]
tables <- list(
  lung = with(lung, prepared(lung, time, status == 2, c("age", "sex", "ph.ecog", "ph.karno", "pat.karno", "wt.loss"))),
  veteran = with(veteran, prepared(veteran, time, status, c("trt", "celltype", "karno", "diagtime", "age", "prior"))),
  pbc = with(pbc, prepared(pbc, time, status == 2, names(pbc)[4:20])),
  colon = with(deaths, prepared(deaths, time, status, c("rx", "sex", "age", "obstruct", "perfor", "adhere", "nodes", "differ", "extent", "surg"))),
  gbsg = with(gbsg, prepared(gbsg, rfstime, status, c("age", "meno", "size", "grade", "nodes", "pgr", "er", "hormon")))
)
for (path in arguments[-1]) tables[[sub("\\.json$", "", basename(path))]] <- jsonlite::fromJSON(path)

set.seed(1)
withCox <- function(table) {
  fold <- sample(rep_len(seq_len(folds) - 1, nrow(table)))
  risk <- numeric(nrow(table))
  for (k in unique(fold)) risk[fold == k] <- predict(coxph(Surv(y, status) ~ ., table[fold != k, ]), table[fold == k, ])
  score <- concordance(Surv(table$y, table$status) ~ risk + strata(fold), reverse = TRUE)$concordance
  rownames(table) <- NULL
  list(rows = table, fold = fold, cox = score)
}

poisson <- glm(Claims ~ District + Group + Age + offset(log(Holders)), poisson, MASS::Insurance)
tests <- drop1(poisson, test = "Chisq")[-1, ]
insurance <- list(rows = MASS::Insurance, fitted = unname(fitted(poisson)), p = as.list(setNames(tests[["Pr(>Chi)"]], rownames(tests))))
cat(jsonlite::toJSON(list(survival = lapply(tables, withCox), insurance = insurance), auto_unbox = TRUE, digits = I(10)), "\n")
