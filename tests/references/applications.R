# Makes applications.json. From the project's root: Rscript tests/references/applications.R
library(jsonlite)
suppressMessages(library(pls))

read <- function(name) read.csv(file.path("data", paste0(name, ".csv")), check.names = FALSE)
bases <- c(covariance = FALSE, correlation = TRUE)
longley <- read("longley")
wine <- read("wine")
states <- read("states")

regression <- function(scale) {
  x <- as.matrix(longley[1:6])
  model <- pls::pcr(longley$Employed ~ x, scale = scale, validation = "LOO")
  slopes <- t(model$coefficients[, 1, ] / if (scale) model$scale else 1)
  list(
    coefficients = slopes, intercepts = drop(mean(longley$Employed) - slopes %*% colMeans(x)),
    fitted = t(model$fitted.values[, 1, ]), r_squared = drop(R2(model, "train")$val)[-1],
    leave_one_out = drop(RMSEP(model, "CV")$val)
  )
}

discriminant <- function(scale) {
  rows <- seq(1, nrow(wine), by = 3)
  x <- as.matrix(wine[rows, names(wine) != "Cultivar"])
  group <- factor(wine$Cultivar[rows])
  left_out <- function(i, k) {
    pca <- prcomp(x[-i, ], scale. = scale, rank. = k)
    as.character(predict(MASS::lda(pca$x, group[-i]), predict(pca, x[i, , drop = FALSE]))$class)
  }
  guesses <- lapply(1:5, function(k) factor(sapply(seq_along(rows), left_out, k), levels(group)))
  list(
    posteriors = predict(MASS::lda(prcomp(x, scale. = scale, rank. = 3)$x, group))$posterior,
    leave_one_out = sapply(guesses, function(guess) mean(guess == group)),
    confusion = unclass(table(group, guesses[[3]]))
  )
}

clustering <- function(scale) {
  scores <- prcomp(states[-(1:2)], scale. = scale, rank. = 3)$x
  tree <- hclust(dist(scores), "ward.D2")
  width <- function(count) mean(cluster::silhouette(cutree(tree, count), dist(scores))[, "sil_width"])
  set.seed(1)
  list(
    heights = tree$height, ward = cutree(tree, 4), silhouettes = sapply(2:8, width),
    kmeans = kmeans(scores, 2, nstart = 100)$cluster
  )
}

ranking <- function(scale) {
  x <- states[-(1:2)]
  x[c("Illiteracy", "Murder")] <- -x[c("Illiteracy", "Murder")]
  pca <- prcomp(x, scale. = scale)
  shares <- (sign(colSums(cor(x, pca$x))) * pca$sdev^2 / sum(pca$sdev^2))[1:3]
  scores <- drop(pca$x[, 1:3] %*% shares)
  list(scores = scores, ranks = rank(-scores, ties.method = "min"), weights = drop(pca$rotation[, 1:3] %*% shares))
}

references <- list(
  versions = c(list(R = R.version.string), sapply(c("pls", "MASS", "cluster"), packageDescription, fields = "Version", simplify = FALSE)),
  regression = lapply(bases, regression),
  ols = coef(lm(Employed ~ ., longley)),
  vif = diag(solve(cor(longley[1:6]))),
  discriminant = lapply(bases, discriminant),
  clustering = lapply(bases, clustering),
  ranking = lapply(bases, ranking)
)
write_json(references, "tests/references/applications.json", digits = I(12), auto_unbox = TRUE)
