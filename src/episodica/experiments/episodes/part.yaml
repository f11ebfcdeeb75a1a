order: 50
title: Episodes
summary: |-
  An episode is all that a narrator or a group said, with the self words ("I", "me", "my") standing for the group's own target. Its association is how much nearer that self lies to pleasant words than to unpleasant ones. That is not an IAT effect. Exact selves are adjusted as if every narrator used the self words in the same proportions.
  Unless the narrators themselves took the IAT, the corpus is not the participants' own memories. Dialect spelling can drive a difference between groups, which may then be the transcribers' doing.
  One comparison is fixed beforehand: the difference in association between the groups, in the balanced model's exact read-out at the primary level. All the others are exploratory. Two groups' texts differ in many ways, so read any difference beside those that random attribute words give. A holographic read-out that is inside its noise should not be interpreted.
figures:
  associations:
    title: How pleasant each group's self is
    caption: >-
      Exact read-outs have 95% jackknife intervals over narrators, who are the faint points. Holographic ones have the
      95% range over draws of the symbols, and are hollow where it holds zero. Level 0 is the raw encoding, a control.
    table: associations
  permutations:
    title: The primary comparison
    caption: >-
      Left, the difference between the groups among those of relabelled narrators. Right, the balanced model's
      difference at each level, with 95% intervals from inverting that test, beside an untrained model's and that
      of plain, unadjusted sums. The bar for random words spans 95% of the differences that they give as attributes. Too
      few narrators give no interval.
    table: comparisons
  fidelity:
    title: What unbinding recovers
    caption: >-
      The cosine of each target's holographic read-out to its exact one. From the left: a narrator's opening lines,
      whole narrators, and groups. Bars are 95% ranges over draws of the symbols, and are left off the narrators.
    table: fidelity
  sensitivity:
    title: Congruent minus incongruent, under each reading of the paper
    caption: >-
      In the paper's design this is Round 3 minus Round 5, which it gives as -0.217 for Black narrators. Attributes are
      their names alone, or the means of their lists. Intervals are over narrators for exact read-outs, and over draws
      of the symbols for holographic ones.
    table: sensitivity
  controls:
    title: The same gap under each control
    caption: >-
      Exact read-outs, with 95% intervals over narrators. For random attribute words the point is their mean and the bar
      their 95% range. Level 0 is the raw encoding.
    table: similarities
  conjunction:
    title: The conjunction fallacy
    caption: >-
      How much nearer the woman is to "feminist and bankteller" than to "bankteller", with 95% intervals over wordings
      of her description. The base rate is the share of random pairs of words for which the gap is positive too.
      The interval holds the trained model fixed, and a gap this small can change sign with another training.
    table: conjunction
tables:
  sensitivity: Congruent minus incongruent C, under each reading of the paper.
  word_counts: How often each group says each word of the design.
  power: >-
    How often the comparison finds a pleasant context planted beside a share of one random group's self words, and how
    often it finds a difference without one. One set of trials chooses the level, and a fresh set scores it. The effect
    size is the plant's shift in association over the standard deviation between narrators. The unadjusted rate is that
    of plain sums.
departures:
- >-
  The paper unbinds one Multi vector made with one draw of the symbols. We give the mean and range over many draws, and
  also the exact sum that unbinding estimates.
- >-
  Multi holds all levels under powers of one L, as the paper says; the authors' notebook holds two, under unrelated
  vectors. [CLS] and [SEP] are left out of episodes, and words that differ only in letter case share a symbol.
- >-
  The paper does not say where its episode read-out gets White, pleasant and unpleasant. Here a target is the sum over
  its words' uses in the episode, or its single-word vector if it has none, and an attribute is encoded alone.
- The paper's self words are "I", "me" and "my". We add "mine" and "myself", and in the fwp run their dialect spellings.
- >-
  The paper has one group of narrators and no test. The second group, the association and every interval are ours. So is
  the adjustment for each narrator's mix of self words, which planted trials called for before the groups were compared.
- >-
  Linda's description is given in six wordings of our own. Her Multi vector and those of the two words are bound to
  unrelated symbols, as Eq. 1 has it, so their cosines are mostly the symbols' noise. The paper chose Kathleen because
  its corpus has that name, and yours may not.
