order: 60
title: The IAT and ACT-R
summary: |-
  In the Implicit Association Test, two targets and two attributes share two keys. The congruent block pairs the design's congruent target with the pleasant words; in the paper that is White, in Round 3. A positive D means faster answers there. A memory predicts that the block with the higher similarity C is the faster: A = ln(C² / (1 − C²)), and the time is F exp(−f A).
  Two parameters match any two means whose direction is right, so a group's own fit is no evidence. The test is one f shared by all groups, beside a constant time, swapped episodes and random attribute words. The paper's activation drops the sign of C, so the signed ln((1 + C) / (1 − C)) stands beside it.
also_reads: [episodes]
figures:
  iat_times:
    title: The times that are fitted
    caption: >-
      Mean times of correct answers, with 95% intervals over participants where there are trials.
    table: iat_times
  iat_shared_fit:
    title: How well one f fits all groups
    caption: >-
      The root mean square error of the fitted means; less is better. A memory whose direction is wrong gets f = 0, and
      so the error of a constant time. With one group, any memory in the right direction fits exactly. For random words
      the point is the median and the bar the 95% range. The balanced model is read exactly at the primary level. The
      paper's is read as the paper reads it, and its episodes may be inside their noise. A group's self words count
      toward its own target, so where the self leans unpleasant in both groups, it is the swapped episodes that fit
      people who favour their own.
    table: iat_shared_fit
  actr_comparison:
    title: A pyactr model takes the test
    caption: >-
      People beside simulated participants, who go through the same scorer, with 95% intervals over participants. Both
      models are fitted to the two mean times alone. Spreads, errors and D follow from those and from the noise and
      mismatch settings. Plain ACT-R's similarities are free, so it cannot get the direction wrong. Published means have
      no spread, errors or D.
    table: actr_comparison
tables:
  iat_reading: How the trials were read and scored.
  iat_table1: >-
    The role-former's rows of Table 1 under the paper's F and f, from the paper's similarities and from this run's. The
    gap is Round 3's similarity minus Round 5's.
  iat_fit: >-
    F, in seconds, and f for each group, with 95% bootstrap intervals over participants where there are trials, and
    each block's C.
  actr_fit: >-
    F and f of the ACT-R model, net of the time outside retrieval. Where the prediction fails, f stays at the paper's
    0.025 and only F is fitted.
departures:
- >-
  The paper sets F and f by hand. We fit them by least squares on log times, with F > 0 and f ≥ 0, and call an effect in
  the wrong direction a failed prediction.
- >-
  The paper's times include an error penalty that it does not specify, and it drops everyone with one trial under 300 or
  over 10,000 ms. For trials we take means of correct answers and the standard exclusions. Its exclusions are a setting.
- >-
  The paper computes the role-former's times from the formula alone. We also put the memory behind pyactr's retrieval
  buffer, where seeing and pressing a key take part of the time, so F and f are fitted again to what is left.
- >-
  The paper does not say how semantic and episodic activation combine. We add them, with a weight on the episodic part.
- >-
  The paper's ACT-R model is not published. Ours sees a stimulus as its category, retrieves one rule a trial, and
  has its key press prepared. A rule's activation is that of its block's C. Noise and mismatch penalty are divided by
  f, since a fitted f can lie anywhere from near 0 to the hundreds.
