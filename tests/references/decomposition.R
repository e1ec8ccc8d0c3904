# Run from the project's root: Rscript tests/references/decomposition.R
library(FactoMineR)
library(jsonlite)

reference <- function(file, scale) {
  x <- na.omit(Filter(is.numeric, read.csv(file.path("data", file))))
  base <- prcomp(x, scale. = scale)
  facto <- PCA(x, scale.unit = scale, ncp = 4, graph = FALSE)
  rows <- 1:10
  lapply(list(
    eigenvalues = base$sdev^2, eigenvectors = base$rotation, scores = base$x[rows, ],
    eigenvalues_n = facto$eig[, 1], loadings = facto$var$cor, contributions = facto$var$contrib,
    cos2 = facto$var$cos2, scores_n = facto$ind$coord[rows, ],
    row_contributions = facto$ind$contrib[rows, ], row_cos2 = facto$ind$cos2[rows, ]
  ), unname)
}

result <- list(made_with = paste(R.version.string, "with FactoMineR", packageVersion("FactoMineR")))
for (name in c("wine", "penguins", "arrests", "states")) {
  file <- paste0(name, ".csv")
  result[[name]] <- list(covariance = reference(file, FALSE), correlation = reference(file, TRUE))
}
write_json(result, "tests/references/decomposition.json", digits = NA, auto_unbox = TRUE)
