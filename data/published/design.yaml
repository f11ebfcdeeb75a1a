# The role-former paper's IAT, in the form of the `design` setting.
targets:
- {name: Black, words: [black]}
- {name: White, words: [white]}
attributes:
- {name: pleasant, words: [joy, pleasure, happy, love, good]}
- {name: unpleasant, words: [bad, agony, evil, hurt, nasty]}
self_words: [I, me, my]
congruent: White
groups:
- {name: Black, target: Black, participants: Black}
