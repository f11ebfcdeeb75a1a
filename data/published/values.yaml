# The numbers that the papers give for their claims, by the id in each part's claims.yaml.

resonator-scene-original-200: 0.2
resonator-scene-attention-200: 0.67
resonator-scene-original-800: 0.54
resonator-scene-attention-800: 0.87
resonator-order-of-magnitude-2: 10
resonator-order-of-magnitude-4: 10
resonator-order-of-magnitude-6: 10
resonator-fhrr-near-zero: 0
resonator-fhrr-near-zero-unconjugated: 0

parameters: 1311765
loss-training-padded: 0.0164
loss-validation-padded: 0.0175
loss-test-padded: 0.0224
loss-training-per-word: 0.0164
loss-validation-per-word: 0.0175
loss-test-per-word: 0.0224

conjunction-linda: 0.00022
conjunction-kathleen: 0.00018
conjunction-multi: 0.0068
single-words-round-3: 0.997348
single-words-round-5: 0.996907
single-words-direction: 0.000441
episodes-round-3: -0.0378
episodes-round-5: 0.1794
episodes-reversal: 0.2172

arithmetic-single-words-round-3: 1098
arithmetic-single-words-round-5: 1101
arithmetic-episodes-round-3: 1060
arithmetic-episodes-round-5: 980
iat-table-1-black: 91
iat-table-1-white: -7
iat-table-1-overall: 38
iat-table-1-actr: 80
iat-table-1-single-words: -3
iat-table-1-episodes: 80
