from dagviz.ui import reference, shell
from dagviz.ui.effects import view

shell.begin_page(
    "Effects",
    "The members of a class fit the same data, yet disagree on what happens when a variable is set. Each "
    "gives its own **total effect**, which a regression finds only with the right **adjustment set**.",
    r"\frac{\partial}{\partial x}\, \mathbb E\big[X_j \mid do(X_i = x)\big] = \big[(I-B)^{-1}\big]_{ij}",
)
view.render()
reference.disclose()
