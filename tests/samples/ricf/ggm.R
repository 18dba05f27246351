# Writes ggm.csv: random ancestral graphs, sample correlations, and ggm's fit of each. Run it in this folder.
# A matrix is one cell, by rows. In arrows, [i, j] is i -> j.
library(ggm)
set.seed(1)
flat <- function(m) paste(signif(t(m), 12), collapse = " ")
cases <- NULL
for (p in rep(4:8, 3)) {
  arrows <- upper.tri(diag(p)) * (runif(p * p) < 0.25)
  related <- solve(diag(p) - arrows) > 0
  spouses <- upper.tri(diag(p)) * (runif(p * p) < 0.6) * !related
  spouses <- spouses + t(spouses)
  errors <- spouses * runif(p * p, 0.2, 0.5)
  errors <- errors + t(errors) + diag(rowSums(errors + t(errors)) + 0.3)
  total <- solve(diag(p) - arrows * runif(p * p, 0.5, 1))
  n <- 60
  S <- round(cor(matrix(rnorm(n * p), n) %*% chol(errors) %*% total), 6)
  graph <- arrows + 100 * spouses
  dimnames(S) <- dimnames(graph) <- list(letters[1:p], letters[1:p])
  fit <- fitAncestralGraph(graph, S, n, tol = 1e-11)
  cases <- rbind(cases, data.frame(
    n = n, arrows = flat(arrows), spouses = flat(spouses), correlation = flat(S),
    fitted = flat(round(fit$Shat, 8)), deviance = fit$dev, df = fit$df
  ))
}
write.csv(cases, "ggm.csv", row.names = FALSE)
