order: 30
title: The role-former
summary: |-
  A role-former rebuilds each word's encoding from fixed roles that it chooses, binds and bundles. The paper variant is the model that the authors ran. The balanced variant is ours: it has the same pools, and is rewarded for using them.
  Both learn from 80% of the lines, and are scored on the validation and test lines, and on narrators who were held out whole. The paper variant needs many training steps to beat the mean, so on a small corpus its R² can be negative.
figures:
  reconstruction:
    title: How much of an encoding survives
    caption: >-
      R² per word, with 95% intervals over lines. PCA has as many components as the first pool has degrees of freedom,
      and the mean is that of the training words. Each point is one seed.
    table: roleformer
  role_use:
    title: How evenly the roles are used
    caption: >-
      Each role's share of the weight on the test lines, from the most used down, for the run's first seed. The legends
      give the roles used, which is the exponential of these shares' entropy, and H, the mean entropy of one choice,
      from 0 for a single role to 1 for an even mix. Shares under 0.01% are drawn at that value.
    table: roleformer_roles
  role_shuffles:
    title: What the choices carry
    caption: >-
      The fall in R² when each word takes another word's choice of roles in one block, with 95% intervals over lines. A
      block whose choices say nothing of the word loses nothing.
    table: roleformer
  training:
    title: Training
    caption: >-
      Each variant's own loss, which is not comparable with the other's. The epoch with the least validation loss is
      kept.
    table: roleformer_training
departures:
- >-
  The paper names no encoder. We use the frozen DistilBERT of the authors' notebook, and average word pieces into words.
- >-
  As printed, Eq. 8 binds a relation with the other word's vector. The authors' code binds it with the word's own, and so
  do we, unless roleformer.paper.equation_8 is "as printed". The output's GELU and LayerNorm are their code's too.
- >-
  The authors average their loss over padding as well as words. We train on words alone, and give both averages.
- A few narrators are held out before the paper's split by line, so that the model is also scored on new speakers.
- >-
  The balanced variant, R², the count of roles used and the shuffles are ours. That variant scales each level to unit
  length, starts from the principal components, has a linear output, and is rewarded for spreading words over roles.
