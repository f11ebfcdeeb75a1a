from .encodings import Encoder as Encoder
from .encodings import Encodings as Encodings
from .meanings import Meanings as Meanings
from .settings import EncoderSettings as EncoderSettings
