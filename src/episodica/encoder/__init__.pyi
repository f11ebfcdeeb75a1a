from .encodings import Encoder as Encoder
from .encodings import Encodings as Encodings
from .settings import EncoderSettings as EncoderSettings
