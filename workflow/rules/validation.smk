"""Public texts, ratings and IATs -> tables of how each measure does on them. Only `validate` asks for these."""

from functools import cache
from importlib.metadata import version

from episodica.experiments.validation.settings import CHECKSUMS, CONTRASTS, SHARDS, TOPICS
from episodica.runs.inputs import archive_folder

archive_source = cache(lambda: archive_folder(settings))
first_models = [model_file(variant) for variant in VARIANTS]
validated_level = lambda _: settings.memory.primary_level_of(len(settings.roleformer.pools))


rule archive:
    output:
        plan.artifact("archive"),
    params:
        key=plan.key(
            "episodica.experiments.validation.archive",
            folder=lambda _: archive_source(),
            narrators=settings.validation.narrators,
            reads=[CHECKSUMS],
            intermediate=True,
        ),
    log:
        plan.log("archive"),
    priority: 50
    threads: 1
    resources:
        mem_mb=2000,
        runtime=30,
    cache: True
    shell:
        STAGE


rule archive_selves:
    input:
        archive=rules.archive.output[0],
        vocabulary=rules.vocabulary.output[0],
    output:
        plan.artifact("archive_selves/{shard}"),
    params:
        key=plan.key("episodica.experiments.validation.archive_selves", share=lambda w: int(w.shard), **MEANINGS),
    log:
        plan.log("archive_selves-{shard}"),
    threads: 1
    resources:
        mem_mb=2000,
        runtime=60,
    cache: True
    shell:
        STAGE


rule archive_episodes:
    input:
        archive=rules.archive.output[0],
        models=first_models,
    output:
        plan.artifact("archive_episodes/{shard}"),
    params:
        key=plan.key(
            "episodica.experiments.validation.archive_episodes",
            share=lambda w: int(w.shard),
            level=validated_level,
            **ENCODER,
        ),
    log:
        plan.log("archive_episodes-{shard}"),
    threads: settings.encoder.threads
    resources:
        **ENCODER_RESOURCES,
        mem_mb=3000,
        runtime=60,
    cache: True
    shell:
        STAGE


rule validation:
    input:
        archive=rules.archive.output[0],
        selves=expand(rules.archive_selves.output, shard=range(SHARDS)),
        episodes=expand(rules.archive_episodes.output, shard=range(SHARDS)),
        vocabulary=rules.vocabulary.output[0],
        models=first_models,
    output:
        plan.artifact("validation"),
    params:
        key=plan.key(
            "episodica.experiments.validation.validation",
            level=validated_level,
            trials=settings.validation.trials,
            seed=settings.seed,
            reads=[CONTRASTS, TOPICS, PAPERS_DESIGN],
            versions=lambda: {"vadersentiment": version("vadersentiment")},
            **MEANINGS,
            **ENCODER,
        ),
    log:
        plan.log("validation"),
    threads: settings.encoder.threads
    resources:
        **ENCODER_RESOURCES,
        mem_mb=3000,
        runtime=60,
    cache: True
    shell:
        STAGE


plan.export(
    "validation",
    rules.validation.output,
    ["known_groups", "false_alarms", "valence", "iat_topics", "iat_topic_predictions"],
    target="validate",
)


rule validate:
    input:
        plan.file("report.html"),
