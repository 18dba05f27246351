"""Real tables that come with scikit-learn, as files."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Example:
    """`target` names the column that scikit-learn calls so."""

    name: str
    about: str
    target: str
    arguments: Mapping[str, bool] = field(default_factory=dict)

    @property
    def filename(self) -> str:
        return f"{self.name}.csv"

    def content(self) -> bytes:
        from sklearn import datasets

        frame = getattr(datasets, f"load_{self.name}")(as_frame=True, **self.arguments).frame
        return str(frame.rename(columns={"target": self.target}).to_csv(index=False)).encode()

    def code(self) -> tuple[str, ...]:
        """Python that saves the same file."""
        arguments = "".join(f", {key}={value}" for key, value in self.arguments.items())
        return (
            f"from sklearn.datasets import load_{self.name}",
            "",
            f"frame = load_{self.name}(as_frame=True{arguments}).frame",
            f"frame.rename(columns={{'target': {self.target!r}}}).to_csv({self.filename!r}, index=False)",
        )


EXAMPLES = (
    Example(
        "diabetes",
        "Age, sex, body mass index, blood pressure and six blood serum measurements of diabetes patients, "
        "and how far the disease had progressed a year later. From Efron, Hastie, Johnstone and Tibshirani "
        "(2004), Least Angle Regression.",
        "progression",
        arguments={"scaled": False},
    ),
    Example(
        "wine",
        "A chemical analysis of Italian wines of three cultivars. From Forina and others, PARVUS, by way of "
        "the UCI Machine Learning Repository.",
        "cultivar",
    ),
    Example(
        "iris",
        "Sepals and petals of three species of iris, measured by Edgar Anderson. From Fisher (1936), The use "
        "of multiple measurements in taxonomic problems.",
        "species",
    ),
)
