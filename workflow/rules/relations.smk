"""artifacts/lines/ -> each word's head and role, and private/interviews, which a memory answers from."""

from functools import cache

from episodica.roleformer.relational import settings as relational_settings
from episodica.runs.inputs import user_file

relations_encoder = cache(lambda: settings.relations.resolved_encoder(settings.encoder))
relations_folder = lambda _: (folder := relations_encoder()[1]) and Source(folder, relational_settings.FOLDER_ID)

if settings.relations.treebank:

    rule relational_training:
        output:
            plan.artifact("relational_training"),
        params:
            key=plan.key(
                "episodica.experiments.relations.relational_training",
                treebank=user_file("treebank", settings.relations.treebank),
                settings=settings.relations.training,
                relations_encoder=lambda _: relations_encoder()[0],
                encoder_folder=relations_folder,
                seed=settings.seed,
            ),
        log:
            plan.log("relational_training"),
        threads: settings.encoder.threads
        priority: 40
        resources:
            **ENCODER_RESOURCES,
            mem_mb=8000,
            runtime=240,
        cache: True
        shell:
            STAGE


rule relational:
    input:
        **({"trained": rules.relational_training.output[0]} if settings.relations.treebank else {}),
    output:
        plan.artifact("relational"),
    params:
        key=plan.key(
            "episodica.experiments.relations.relational",
            relations_encoder=lambda _: relations_encoder()[0],
            language=settings.relations.language,
            reads=[relational_settings.SHIPPED_MODEL],
        ),
    log:
        plan.log("relational"),
    priority: 49
    threads: 1
    resources:
        mem_mb=1000,
        runtime=10,
    cache: True
    localrule: True
    shell:
        STAGE


rule relations:
    input:
        lines=rules.lines.output[0],
        relational=rules.relational.output[0],
    output:
        plan.artifact("relations/{transcript}"),
    params:
        key=plan.key("episodica.experiments.relations.relations", each=studied, encoder_folder=relations_folder),
    log:
        plan.log("relations-{transcript}"),
    threads: settings.encoder.threads
    resources:
        **ENCODER_RESOURCES,
        mem_mb=3000,
        runtime=60,
    cache: True
    shell:
        STAGE


rule interviews:
    input:
        sentences=of_studied(rules.sentences.output),
        relations=of_studied(rules.relations.output),
        vocabulary=rules.vocabulary.output[0],
    output:
        plan.file("private/interviews.episodica"),
    params:
        key=plan.key(
            "episodica.experiments.relations.interviews",
            sheet=studied_sheet,
            self_words=settings.design.self_words,
            language=settings.relations.language,
            **MEANINGS,
        ),
    log:
        plan.log("interviews"),
    priority: 10  # in a large study it takes as long as all the other last jobs together
    threads: 1
    resources:
        mem_mb=4000,
        runtime=60,
    cache: True
    shell:
        STAGE


rule sentence_decoding:
    input:
        interviews=rules.interviews.output[0],
    output:
        plan.artifact("sentence_decoding"),
    params:
        key=plan.key(
            "episodica.experiments.relations.sentence_decoding",
            settings=settings.relations.decoding,
            seed=settings.seed,
            modules=["episodica.resonator.decoder.api"],
        ),
    log:
        plan.log("sentence_decoding"),
    threads: 1
    resources:
        mem_mb=3000,
        runtime=60,
    cache: True
    shell:
        STAGE


plan.export("relations", rules.sentence_decoding.output, ["sentence_decoding"])
