from dagviz.ui import reference, shell
from dagviz.ui.effects import view

shell.begin_page(
    "Effects",
    "DAGs that fit the same data can disagree on what happens when you set a variable. Each DAG predicts its "
    "own **total effect**, which a regression finds only with the right **adjustment set**.",
    r"\text{effect of } X_i \text{ on } X_j = \big[(I-B)^{-1}\big]_{ij}",
    "B holds the weights, and I is the identity matrix. In words: multiply the weights along each directed "
    "path, and add up the paths.",
)
view.render()
reference.disclose(with_hidden=True)
