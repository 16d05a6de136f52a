from .descent import *
from .directions import *
from .model import *
from .steps import *
from .objective import *
from .estimator import *
from .preconditioner import *
