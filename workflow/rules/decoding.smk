"""The settings -> tables/decoder_*.csv: `factorize` beside the resonator paper's rules."""


rule decoding:
    output:
        plan.artifact("decoding"),
    params:
        key=plan.key(
            "episodica.experiments.decoding.decoding",
            capacity=lambda _: settings.decoder.capacity.points(),
            cells=lambda _: [case.point for case, _ in SWEEPS.tables()["resonator_success"] if case.beta],
            trials=settings.decoder.trials,
            beta=settings.resonator.beta,
            seed=settings.seed,
        ),
    log:
        plan.log("decoding"),
    threads: 1
    resources:
        mem_mb=2000,
        runtime=30,
    cache: True
    shell:
        STAGE


plan.export("decoding", rules.decoding.output, ["decoder_capacity", "decoder_bundles"])
