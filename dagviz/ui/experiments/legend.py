"""What the names in the charts of experiments stand for."""

from dagviz.ui import show

_TEXT = """
**The chart**
- A point is the mean over the repeats, and its bar is one standard error each way. Each repeat has its own
  data, and its own graph if the graphs are random. Its seed fixes both.
- Data cannot settle the direction of every edge. So the SHD compares CPDAGs, which have an arrow where data
  can settle the direction, and a plain line where they cannot.
- All methods get the same data sets. The second table subtracts the first method's SHD from each other
  method's, one data set at a time. Below 0, the other method did better. A difference that is smaller than
  about two standard errors may be chance, and with few repeats so may a larger one.
- A run that fails or passes its time limit is left out of the mean, and its point is marked **!**.

**The data**
- **p** is the number of variables, and **n** the number of rows.
- In an **ER** (Erdős–Rényi) graph, every pair of variables is equally likely to be joined. **ER2** has 2
  edges for each variable.
- A scale-free graph has a few hubs with many edges. The hubs are causes in **SF**, and effects in the
  paper's **SF-in**.
- **Raw** data are in their own units. **Standardized** data are rescaled so that every variance is 1. In an
  **iSCM**, each variable is standardized before it acts on its children.

**The methods**
- **auto** searches the orders of the variables for the best likelihood, with a price for each edge.
  **linear auto** does so with straight lines, even if the model is not linear. **spline basis** fits curves.
- **LOGLL** is the paper's solver. It improves the likelihood with the quasi-MCP penalty, by small steps.
  **LOGLL, population** is given the model's exact covariance in place of a sample.
- **DAGMA** and **NOTEARS** take such steps on least squares with the lasso's penalty, ℓ1. **GOLEM** uses the
  likelihood with ℓ1, and so do those two on data that are only 0 and 1.
- **rotation** takes small steps too, but sees only correlations, so units cannot change its answer.
- **VarSort** sorts the variables by variance, and **R²-Sort** by how well the others predict each one. Both
  then regress each variable on those before it.
- **PC** removes the edges that tests of independence rule out. **GES** adds and then removes edges while
  its score improves.
- **DirectLiNGAM** takes the directions from the shape of the noise, which must not be Gaussian. Its SHD too
  compares CPDAGs, so it gets no credit for the further arrows that it can find.
- **Exact-population** is the mean error of the simplest models that give the exact covariance.
  **Exact-sample** is the same for a sample's covariance. Chance leaves no weight exactly zero there, so its
  graphs join every pair.
- The **empty graph** guesses that there are no edges. A useful method must beat it.
"""


def render() -> None:
    show.details().markdown(_TEXT)
