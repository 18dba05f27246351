# Writes rows.csv, and lavaan's covariances of its columns with their standard errors.
# Run it in this folder: Rscript lavaan.R
library(lavaan)
set.seed(1)
n <- 1200
a <- rnorm(n)
b <- 1.2 * a + rnorm(n)
c <- -0.8 * b + rnorm(n)
x <- 0.7 * a + 0.5 * c + rnorm(n)
y <- b + 0.5 * x + rnorm(n)
rows <- data.frame(
  five = findInterval(a, c(-1.3, -0.5, 0.3, 1.1)),
  three = findInterval(b, c(-0.5, 1.8)),
  two = findInterval(c, 0.6),
  x = round(x, 2),
  y = round(10 * y + 50, 1)
)
write.csv(rows, "rows.csv", row.names = FALSE, quote = FALSE)
fit <- lavCor(rows, ordered = c("five", "three", "two"), se = "robust.sem", estimator = "DWLS", output = "fit")
found <- subset(parameterEstimates(fit), op == "~~" & lhs != rhs)
answers <- with(found, data.frame(first = lhs, second = rhs, covariance = round(est, 6), error = round(se, 6)))
write.csv(answers, "lavaan.csv", row.names = FALSE, quote = FALSE)
