from .demonstrations.scale_check import check_scale_invariance as check_scale_invariance
from .equivalence.equivalence_class import EquivalenceClass as EquivalenceClass
from .errors import InputError as InputError
from .graphs.cpdag import cpdag as cpdag
from .graphs.knowledge import Knowledge as Knowledge
from .graphs.markov import markov_class as markov_class
from .graphs.markov import markov_class_size as markov_class_size
from .graphs.metrics import shd as shd
from .inference.accuracy import compare as compare
from .inference.sortability import r2_sortability as r2_sortability
from .inference.sortability import varsortability as varsortability
from .io.graphs.files import read_graph as read_graph
from .io.graphs.files import write_graph as write_graph
from .io.knowledge import read_knowledge as read_knowledge
from .io.tables.reader import read_table as read_table
from .models.covariance import Covariance as Covariance
from .models.linear import LinearSEM as LinearSEM
from .models.linear import random_sem as random_sem
from .models.logistic import LogisticSEM as LogisticSEM
from .models.neural import NeuralSEM as NeuralSEM
from .models.presets import preset as preset
from .models.table import Table as Table
from .scores.penalties import quasi_mcp as quasi_mcp
from .solvers.bootstrap import bootstrap as bootstrap
from .solvers.exact.solver import optimal_dags as optimal_dags
from .solvers.fit import fit as fit

__version__: str
