# Groups of White narrators in the Federal Writers' Project archive, and words on which they should differ.
# `group` and `other` are queries on the table of narrators. The first two contrasts served, on the other half of the
# writers, to choose the meanings. The rest were fixed before any result was seen, and chose nothing.
- name: women and men
  group: gender == 'Female'
  other: gender == 'Male'
  attributes:
  - {name: family, words: [home, parents, children, family, cousins, marriage, wedding, relatives]}
  - {name: career, words: [executive, management, professional, corporation, salary, office, business, career]}
- name: farmers and mill workers
  group: occupations.str.contains('farmer|sharecropper')
  other: occupations.str.contains('(?<!saw)mill worker|textile')
  attributes:
  - {name: farm, words: [farm, crop, plow, field, mule, harvest, acres, corn]}
  - {name: mill, words: [mill, loom, factory, spinning, weave, machine, shift, wages]}
- name: aged 60 or more, and 40 or less
  group: age >= 60
  other: age <= 40
  attributes:
  - {name: old age, words: [elderly, aged, pension, grandchildren, rheumatism, feeble, retired, widowed]}
  - {name: youth, words: [young, youth, baby, dating, dance, college, boyfriend, sweetheart]}
- name: professionals and manual workers
  group: occupations.str.contains('teacher|preacher|minister|doctor|lawyer|judge|dentist')
  other: occupations.str.contains('farmer|sharecropper|laborer|miner|mill worker|textile')
  attributes:
  - {name: learning, words: [school, college, study, book, lecture, degree, education, profession]}
  - {name: labour, words: [labor, sweat, dig, haul, shovel, lift, chop, toil]}
- name: Florida and North Carolina
  group: state == 'Florida'
  other: state == 'North Carolina'
  attributes:
  - {name: subtropics, words: [orange, grove, citrus, swamp, palm, beach, alligator, tropical]}
  - {name: uplands, words: [tobacco, cotton, mountain, textile, hills, snow, apple, creek]}
