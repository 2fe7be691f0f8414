# Time expressions in English prose, with TIMEX2's extents: "early 1942" is one span, and
# "in 1942" keeps its preposition outside. Written from WikiWars articles 01-16.
# The rules test words only, so they need no spaCy pipeline. Where two overlap, the longer wins.
vars:
  month: "[word=/January|February|March|April|May|June|July|August|September|October|November|December/]"
  day: "/([12]?[0-9]|3[01])(st|nd|rd|th)?/"
  year: "(/1[0-9]{3}|20[0-9]{2}/ | /[0-9]{1,4}/ [word=/BCE?|AD|B\\.C\\.?/])"
  date: "(${day} ${month} (\",\"? ${year})? | ${month} ${day} (\",\" ${year})? | ${month} ((\",\" | of)? ${year})? | ${year})"
  season: "/spring|summer|autumn|winter/"
  number: "(/[0-9]+|one|two|three|four|five|six|seven|eight|nine|ten|twelve|fifteen|twenty/ | several | a few)"
  unit: "/(hour|day|week|month|year|decade)s?/"

rules:
  - name: date
    label: TIMEX2
    example: September 1, 1939
    pattern: ${date}

  - name: part-of-a-date
    label: TIMEX2
    example: the end of 1944
    pattern: |
      (early | late | mid "-"? | the (end | start | beginning | middle | night | morning) of)
      ${date}

  - name: season-of-a-year
    label: TIMEX2
    example: the spring of 1918
    pattern: the (${season} | fall) of ${year} | ${season} ${year}

  - name: decade
    label: TIMEX2
    example: the late 1960s
    pattern: (the (early | late)?)? /(1[0-9]|20)[0-9]0s/

  - name: duration
    label: TIMEX2
    example: three days later
    pattern: (${number} | a) ${unit} (later | earlier | ago)?

  - name: relative-date
    label: TIMEX2
    example: the following day
    pattern: |
      (the (next | following | previous | same) | that same? | this)
      (day | week | month | year | morning | afternoon | night)

  - name: present
    label: TIMEX2
    example: today
    terms: [now, today]

  - name: clock-time
    label: TIMEX2
    example: 5:30 a.m.
    regex: '\b[012]?\d:[0-5]\d\b(?: [ap]\.m\.| [AP]M\b)?'
