"""artifacts/lines/ -> artifacts/encodings/: a vector for each word of each transcript."""

from episodica.encoder.checkpoint import FOLDER_ID, resolve_encoder
from episodica.runs.inputs import encoding_megabytes

# The arguments of any stage that loads the encoder. The first use downloads it if need be.
ENCODER = {
    "encoder": lambda _: resolve_encoder(settings.encoder)[0],
    "encoder_folder": lambda _: (folder := resolve_encoder(settings.encoder)[1]) and Source(folder, FOLDER_ID),
}
ENCODER_RESOURCES = settings.encoder.resources


rule encodings:
    input:
        lines=rules.lines.output[0],
    output:
        plan.artifact("encodings/{transcript}"),
    params:
        key=plan.key("episodica.encoder.encodings", each=every_transcript, **ENCODER),
    log:
        plan.log("encodings-{transcript}"),
    threads: settings.encoder.threads
    resources:
        **ENCODER_RESOURCES,
        mem_mb=plan.later(lambda wildcards: encoding_megabytes(plan.members(wildcards))),
        runtime=120,
    cache: True
    shell:
        STAGE


rule encode:
    input:
        plan.each(rules.encodings.output),
