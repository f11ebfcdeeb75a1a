"""Encodings and role-formers -> artifacts/episodes/, and tables of similarities, associations and power."""

from functools import cache

from episodica.roleformer.settings import VARIANTS
from episodica.runs.inputs import episode_narrators

PAPERS_DESIGN = "data/published/design.yaml"
episode_makers = cache(lambda: episode_narrators(designed_transcripts().values()))
episode_encodings = plan.later(lambda _: expand(rules.encodings.output, transcript=episode_makers()))
primary_level = lambda _: settings.memory.primary_level_of(len(settings.roleformer.pools))


rule probes:
    output:
        plan.artifact("probes"),
    params:
        key=plan.key(
            "episodica.experiments.episodes.probes",
            words=settings.design.words,
            descriptions=settings.memory.conjunction.descriptions,
            random_words=settings.memory.random_words,
            seed=settings.seed,
            reads=[PAPERS_DESIGN],
            **ENCODER,
        ),
    log:
        plan.log("probes"),
    threads: settings.encoder.threads
    resources:
        mem_mb=2000,
        runtime=15,
        **ENCODER_RESOURCES,
    cache: True
    shell:
        STAGE


rule episodes:
    input:
        model=model_file("{variant}"),
        probes=rules.probes.output[0],
        encodings=episode_encodings,
    output:
        plan.artifact("episodes/{variant}"),
    params:
        key=plan.key(
            "episodica.experiments.episodes.episodes",
            pages=lambda _: [transcripts()[name].pages for name in episode_makers()],
            narrators=lambda _: list(episode_makers().values()),
            fictional=lambda _: sorted({t.narrator for t in transcripts().values() if t.fictional}),
            design=settings.design.without_participants(),
            draws=settings.memory.symbol_draws,
            seed=settings.seed,
        ),
    log:
        plan.log("episodes-{variant}"),
    threads: settings.roleformer.threads
    resources:
        mem_mb=2000,
        runtime=60,
    cache: True
    shell:
        STAGE


rule associations:
    input:
        memories=expand(rules.episodes.output, variant=VARIANTS),
    output:
        plan.artifact("associations"),
    params:
        key=plan.key(
            "episodica.experiments.episodes.associations",
            settings=settings.memory.comparison,
            primary_level=primary_level,
            seed=settings.seed,
            reads=[PAPERS_DESIGN],
        ),
    log:
        plan.log("associations"),
    threads: 1
    resources:
        mem_mb=2000,
        runtime=30,
    cache: True
    shell:
        STAGE


rule planted_trials:
    input:
        model=model_file("balanced"),
        encodings=episode_encodings,
    output:
        plan.artifact("planted_trials"),
    params:
        key=plan.key(
            "episodica.experiments.episodes.planted_trials",
            pages=lambda _: [transcripts()[name].pages for name in episode_makers()],
            narrators=lambda _: list(episode_makers().values()),
            design=settings.design.without_participants(),
            settings=lambda _: settings.memory.power.checked_against(settings.design),
            seed=settings.seed,
            **ENCODER,
        ),
    log:
        plan.log("planted_trials"),
    threads: settings.encoder.threads
    resources:
        mem_mb=3000,
        runtime=120,
        **ENCODER_RESOURCES,
    cache: True
    shell:
        STAGE


plan.export(
    "episodes",
    [*rules.associations.output, *rules.associations.input],
    [
        *("episodes", "word_counts", "fidelity", "conjunction", "similarities", "single_words", "sensitivity"),
        *("associations", "narrator_associations", "comparisons", "permutations"),
    ],
)
plan.export("episodes", rules.planted_trials.output, ["power"], target="power")


rule memory:
    input:
        plan.figures("episodes"),


rule power:
    input:
        plan.tables("power"),
