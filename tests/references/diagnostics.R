# Writes diagnostics.json. From the project's folder: Rscript tests/references/diagnostics.R
read <- function(name, ...) read.csv(file.path("data", paste0(name, ".csv")), check.names = FALSE, ...)
numbers <- function(table) as.matrix(Filter(is.numeric, table))
wine <- numbers(read("wine"))
states <- read("states", row.names = 1)
film <- as.matrix(read("film", row.names = 1))
film[is.na(film)] <- t(film)[is.na(film)]

adequacy <- function(r, n) {
  kmo <- psych::KMO(r)
  test <- psych::cortest.bartlett(r, n)
  list(kmo = kmo$MSA, per_variable = kmo$MSAi, statistic = test$chisq, df = test$df, pvalue = test$p.value,
       residuals = unclass(psych::principal(r, 3, rotate = "none")$residual))
}

# Raw loadings are rotated, as in SPSS, and then rescaled to correlations.
rotation <- function(s, k) {
  e <- eigen(s)
  raw <- unclass(varimax(e$vectors[, 1:k] %*% diag(sqrt(e$values[1:k])), eps = 1e-15)$loadings)
  raw <- raw[, order(-colSums(raw^2))]
  loadings <- raw / sqrt(diag(s))
  list(loadings = sweep(loadings, 2, sign(colSums(loadings)), "*"), variances = colSums(raw^2))
}

rows <- function(x, k, scale) {
  fit <- prcomp(x, scale. = scale)
  kept <- fit$rotation[, 1:k]
  angle <- function(i) acos(min(svd(crossprod(kept, prcomp(x[-i, ], scale. = scale)$rotation[, 1:k]))$d)) * 180 / pi
  n <- nrow(x)
  list(t2 = mahalanobis(fit$x[, 1:k], FALSE, cov(fit$x[, 1:k])),
       q = rowSums((scale(x, scale = scale) - fit$x[, 1:k] %*% t(kept))^2),
       t2_limit = (n - 1)^2 / n * qbeta(0.95, k / 2, (n - k - 1) / 2),
       new_t2_limit = k * (n^2 - 1) / (n * (n - k)) * qf(0.95, k, n - k),
       angles = sapply(1:n, angle))
}

# The last five states are new rows, and the first two number columns are supplementary. FactoMineR divides by n.
supplementary <- function(scale) {
  table <- data.frame(numbers(states), Region = states$Region)
  fit <- FactoMineR::PCA(table, scale, 3, ind.sup = 46:50, quanti.sup = 1:2, quali.sup = ncol(table), graph = FALSE)
  signs <- diag(sign(colSums(fit$var$cor)))
  lapply(list(variables = fit$quanti.sup$cor, centres = fit$quali.sup$coord, v_tests = fit$quali.sup$v.test,
              rows = fit$ind.sup$coord), function(m) m %*% signs)
}

set.seed(1)
noise <- function(n, s, of) {
  draws <- replicate(4000, eigen(of(matrix(rnorm(n * length(s)), n) %*% diag(s)), only.values = TRUE)$values)
  apply(draws, 1, quantile, 0.95)
}

version <- function(name) as.character(packageVersion(name))
jsonlite::write_json(list(
  versions = list(R = R.version.string, psych = version("psych"), FactoMineR = version("FactoMineR")),
  adequacy = list(wine = adequacy(cor(wine), nrow(wine)), film = adequacy(cov2cor(film), 108)),
  varimax = list(wine = list(correlation = rotation(cor(wine), 3), covariance = rotation(cov(wine), 3)),
                 film = list(correlation = rotation(cov2cor(film), 3), covariance = rotation(film, 3))),
  rows = list(correlation = rows(numbers(states), 3, TRUE), covariance = rows(numbers(states), 3, FALSE)),
  supplementary = list(correlation = supplementary(TRUE), covariance = supplementary(FALSE)),
  parallel = list(correlation = noise(108, sqrt(diag(film)), cor), covariance = noise(108, sqrt(diag(film)), cov))
), "tests/references/diagnostics.json", digits = I(12), auto_unbox = TRUE)
