# Evaluative expressions in recommendation letters. data/README.md defines the label.
# The rules cover the common constructions precisely and leave rare wordings to the model.
# They test words only, so they need no spaCy pipeline.
rules:
  - name: i-recommend
    label: EVAL
    example: I strongly recommend him
    pattern: |
      (I | we) (would | can | do)? (very | most)? /.+ly/? (recommend | endorse)
      (him | her | [word=/[A-Z][a-z]+/]) "'s"? (application | candidacy)?

  - name: recommend-with-adverb
    label: EVAL
    example: I recommend her most warmly
    pattern: |
      (I | we) (recommend | endorse) (him | her | [word=/[A-Z][a-z]+/]) (to you)?
      (very | most)? /.+ly/

  - name: without-reservation
    label: EVAL
    example: I recommend her without hesitation
    pattern: |
      (I | we) would? (recommend | endorse) (him | her | [word=/[A-Z][a-z]+/]) []{0,5}
      without (any | the slightest)? /(reservation|hesitation|qualification)s?/

  - name: in-the-strongest-terms
    label: EVAL
    example: I recommend him in the strongest possible terms
    pattern: |
      (I | we) (recommend | endorse | support) []{1,3}
      (in the /.+est/ possible? terms | with (great | complete) (enthusiasm | confidence))

  - name: pleased-to-recommend
    label: EVAL
    example: I am delighted to recommend him
    pattern: |
      (I (am | "'m") | we are) very?
      (delighted | pleased | happy | glad | proud | honored | writing) to recommend
      (him | her | [word=/[A-Z][a-z]+/])

  - name: pleasure-to-recommend
    label: EVAL
    example: It is a great pleasure to recommend Yuki
    pattern: |
      it (is (a | my) | gives me) great? (pleasure | privilege) to recommend
      (him | her | [word=/[A-Z][a-z]+/])

  - name: support-the-application
    label: EVAL
    example: I fully support her application
    pattern: |
      (I | we) /.+ly/? support (his | her) (application | candidacy | promotion) /.+ly/?

  - name: my-recommendation
    label: EVAL
    example: my full and enthusiastic endorsement
    pattern: |
      (my | our) (very | [] and)?
      /highest|strong(est)?|warm(est)?|full|complete|enthusiastic|wholehearted|unreserved/?
      possible? (recommendation | endorsement | support)

  - name: letter-of-support
    label: EVAL
    example: this letter of strong support
    regex: '(?i)\b(?:this|a) letter of (?:\w+ )?(?:support|recommendation)\b'

  - name: stock-phrases
    label: EVAL
    example: I have no hesitation in recommending her
    terms:
      - I have no hesitation in recommending her
      - I have no hesitation in recommending him
      - I urge you to admit her
      - I urge you to admit him
      - I strongly urge you to admit her
      - I strongly urge you to admit him

  # my-recommendation also fires on job titles and on advice.
  - name: other-senses
    label: EVAL
    veto: true
    example: our support team
    pattern: |
      (my | our) (support (staff | team | desk | group) | recommendation to [norm!=you & norm!=theirs])
