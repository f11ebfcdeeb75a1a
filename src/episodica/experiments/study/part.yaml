order: 5
title: The groups
summary: |-
  A narrator's self is the mean meaning of the sentences in which she says "I", "me" or "my". Its association is how much nearer it lies to the first attribute than to the second, beyond what everyday speech does. That is not an IAT effect. No training and no seed enters it.
  Two groups differ only if the difference passes two tests. It must be larger than shuffling the narrators gives (p narrators), and larger than random lists of words give (p words), since groups whose speech differs at all differ on nearly any words. The detectable effect is the smallest that would pass both four times in five. Effect sizes are in standard deviations between narrators.
  A transcriber's spelling can make a difference by itself, so each group's share of non-standard spellings is shown. The sentences and words that drive each comparison are in the run's folder private/.
figures:
  selves:
    title: Each narrator's association
    caption: >-
      Left, the narrators of each group, beside its mean and 95% interval. Zero is everyday speech. Right, the same
      narrators against their share of words that are not spelt as in a dictionary.
    table: narrators
  comparisons:
    title: The difference between groups, beside what random words give
    caption: >-
      Effect sizes with 95% intervals. The grey histogram is the central 99% of the primary effect under 2,000 random pairs of lists, which
      match the attributes' in length and word frequency.
    table: comparisons
tables:
  groups: >-
    Each group's mean association and share of non-standard spellings (dialect), with 95% intervals. A narrator who uses
    no self word is left out.
  word_counts: How often each group says each word of the design.
  power: >-
    How often the comparison finds phrases that are planted in a share of one random group's sentences, and how often
    it finds a difference without them.
departures:
- >-
  The paper has one group of narrators and no test, and reads its episodes from a trained role-former. Results that pass
  through that training change with its seed, so the comparison between groups uses a frozen sentence encoder instead.
