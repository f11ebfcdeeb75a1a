"""The base class of every group of settings."""

from pydantic import BaseModel, ConfigDict


class Settings(BaseModel):
    """A group of settings that cannot be changed and that refuses unknown names.

    A field's docstring becomes its comment in config/config.yaml.
    """

    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        use_attribute_docstrings=True,
        coerce_numbers_to_str=True,  # `--config run=2024` arrives as an integer
        allow_inf_nan=False,
    )
