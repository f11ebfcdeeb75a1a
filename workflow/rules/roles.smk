"""artifacts/roleformers/ and encodings/ -> tables/role_*.csv: roles recovered from words' vectors."""


rule roles:
    input:
        models=[model_file(variant) for variant in VARIANTS],
        encodings=for_training(rules.encodings.output),
    output:
        plan.artifact("roles"),
    params:
        key=plan.key("episodica.experiments.roles.roles", settings=settings.decoder.roles, seed=settings.seed),
    log:
        plan.log("roles"),
    threads: settings.roleformer.threads
    resources:
        **settings.roleformer.resources,
        mem_mb=4000,
        runtime=30,
    cache: True
    shell:
        STAGE


plan.export("roles", rules.roles.output, ["role_readout", "role_words"])


rule roleformer:
    input:
        plan.figures("reconstruction", "roles"),
