# Product aspects in laptop reviews: the parts, software, services and qualities that a review
# talks about. Written from the training split of LaptopReview. Words that name an aspect only
# some of the time ("use", "system", "power", "service") are left to the model.
# The rules test words only, so they need no spaCy pipeline. Where two overlap, the longer wins.
vars:
  part: "/keyboard|mouse|monitor|speakers?|webcam|camera|screen|display|processor|charger/"

rules:
  - name: aspect-terms
    label: TERM
    terms: laptop-terms.txt

  - name: part-with-its-kind
    label: TERM
    example: backlit keyboard
    pattern: |
      (external | wireless | cordless | bluetooth | backlit | lcd | led | touch | /built-in/
        | built "-"? in)
      ${part}

  - name: drive
    label: TERM
    example: external hard drive
    pattern: external? /hard|cd|dvd|disc|disk|optical/ /drives?|dis[ck]s?|burner/

  - name: port
    label: TERM
    example: HDMI port
    pattern: /usb|hdmi|vga|firewire|ethernet|power|dc|headphone/ /ports?|jacks?/

  - name: card
    label: TERM
    example: graphics card
    pattern: /graphics?|video|sound|wireless|network/ /cards?|chip/

  - name: power
    label: TERM
    example: power supply
    pattern: (power | ac) /supply|cords?|adapter|cable|button/

  - name: key
    label: TERM
    example: shift key
    pattern: /shift|delete|function|arrow|mouse|volume/ /keys?|buttons?/

  - name: measure-of-a-part
    label: TERM
    example: screen resolution
    pattern: |
      /battery|screen|display|sound|build|picture|processor|internet/
      /life|size|resolution|quality|speed|connection/

  - name: windows-version
    label: TERM
    example: Windows 7 Starter
    pattern: windows ("7" | xp | vista) (starter | home premium | professional | ultimate)?

  - name: office
    label: TERM
    example: MS Office
    pattern: (ms | microsoft) (office | word)

  - name: support
    label: TERM
    example: tech support
    pattern: /customer|tech|technical/ /services?|support/ center? | /service|repair/ /center|depot/

  - name: warranty
    label: TERM
    example: extended warranty
    pattern: (extended | /[0-9]|one|two|three/ year)? /warr[ae]nty/
