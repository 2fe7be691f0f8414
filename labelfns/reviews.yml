# Evaluative claims in peer reviews, as whole clauses. Written from SubstanReview's training split.
# The rules test words only, so they need no spaCy pipeline.
vars:
  quality: "[norm=/interesting|novel|clear|unclear|convincing|unconvincing|sound|solid|strong|weak|limited|promising|thorough|extensive|comprehensive|impressive|reasonable|confusing|incremental|insufficient|valuable|useful|effective|good|nice|intuitive/]"
  craft: "(well | clearly | nicely | poorly) \"-\"? [norm=/written|organi[sz]ed|structured|motivated|presented|explained/]"
  degree: "[norm=/very|quite|not|also|a|bit|somewhat|rather|too|overall|generally|relatively/]"
  opener: "[norm=/the|this|these|their|some/]"
  inside: "[!word=/[.,;:!?()•-]|but|although|however|because/]"
  verdict: "(${quality} | ${craft} | (easy | hard | difficult) to (follow | read | understand))"

rules:
  - name: is-a-quality
    label: EVAL
    example: The experimental design is sound
    pattern: ${opener} ${inside}{1,7} (is | are | seems | seem) ${degree}* ${verdict} ${inside}* "."?

  - name: lacks
    label: EVAL
    example: The paper lacks a comparison with baselines.
    pattern: (${opener} ${inside}{1,4} (lacks | lack) | (?<![word=/\p{L}+/]) lack of) ${inside}+ "."?
