# A baseline for SemEval-2010 task 8. A language model wrote these patterns from the nine relations'
# definitions and 50 training sentences, in one pass, and did not revise them against any score.
vars:
  N: '[entity=NOMINAL]+'
  NP: '[entity=O & pos=/DET|ADJ|NUM|NOUN|PROPN|PRON/]*'
  GAP: '[entity=O]{0,4}'
  puts: '[lemma=/put|place|pour|move|insert|send|ship|throw|drop|release|inject|deliver|bring|add|migrate|travel|arrive|go|fall|import|export|pack|load|transport|carry|donate|give|invest|leak|land|flow/]'
  keeps: '[lemma=/be|contain|store|keep|hide|enclose|lock|find|seal/]'
  containers: '[entity=NOMINAL & lemma=/box|bottle|bag|suitcase|jar|case|can|crate|envelope|basket|container|package|packet|drawer|trunk|tank|flask|tube|cup|glass|bowl|pot|barrel|canister|chest|purse|sack|vial/]'
  leaves: '[lemma=/come|derive|originate|arrive|depart|escape|emerge|descend|distill|extract|obtain|make|take|release|remove|fall|pop|run|get/]'
  makes: '[lemma=/make|build|write|produce|create|manufacture|construct|develop|invent|compose|design|publish|paint|bake|dig|craft|found|establish|complete|issue/]'
  makers: '[entity=NOMINAL & lemma=/factory|company|manufacturer|maker|author|writer|artist|firm|plant|producer|inventor|composer/]'
  groups: '[entity=NOMINAL & lemma=/group|team|herd|flock|pack|swarm|army|fleet|collection|band|crew|gang|family|colony|committee|council|association|set|series|bunch|cluster|crowd|forest|network|panel|squad|troop|battalion|regiment|union|society|league|class|school|pride|bouquet|array/]'
  parts: '[entity=NOMINAL & lemma=/part|door|handle|wheel|engine|head|leg|arm|roof|wall|window|lid|blade|screen|tail|wing|eye|nose|cover|base|top|floor|button|frame|neck|hand|foot|finger|mouth|tip|page|chapter|room|kitchen|motor|keyboard|lens/]'
  tells: '[lemma=/describe|discuss|explain|examine|report|present|address|cover|explore|concern|document|outline|analyze|analyse|review|show|illustrate|define|investigate|summarize|detail|tell|reflect|depict|consider|introduce|state|declare/]'
  messages: '[entity=NOMINAL & lemma=/book|article|paper|report|story|chapter|film|documentary|essay|lecture|talk|discussion|debate|study|letter|speech|news|information|song|poem|novel|statement|theory|survey/]'
rules:
  - {name: causes, label: Cause-Effect, pattern: '(?<cause> ${N}) <nsubj [lemma=/cause|trigger|induce|generate|provoke/] >dobj (?<effect> ${N})'}
  - {name: that-causes, label: Cause-Effect, pattern: '(?<cause> ${N}) >relcl [lemma=/cause|trigger|induce|generate|provoke/] >dobj (?<effect> ${N})'}
  - {name: caused-by, label: Cause-Effect, pattern: '(?<effect> ${N}) ${GAP} [lemma=/cause|trigger|induce|generate|provoke/] by ${NP} (?<cause> ${N})'}
  - {name: leads-to, label: Cause-Effect, pattern: '(?<cause> ${N}) ${GAP} ([lemma=lead] to | [lemma=result] in) ${NP} (?<effect> ${N})'}
  - {name: results-from, label: Cause-Effect, pattern: '(?<effect> ${N}) ${GAP} ([lemma=result] (from | of) | due to | because of) ${NP} (?<cause> ${N})'}
  - {name: cause-of, label: Cause-Effect, pattern: '(?<cause> ${N}) [lemma=be] []{0,5} [lemma=cause] of ${NP} (?<effect> ${N})'}
  - {name: after, label: Cause-Effect, pattern: '(?<effect> ${N}) after ${NP} (?<cause> ${N})'}
  - {name: harm-from, label: Cause-Effect, pattern: '(?<effect> [entity=NOMINAL & lemma=/pain|damage|injury|death|stress|headache|infection|disease|pollution|noise|heat|light|smoke|loss|pressure|radiation|fever|joy/]) from ${NP} (?<cause> ${N})'}

  - {name: put-into, label: Entity-Destination, pattern: '(?<entity> ${N}) ${GAP} (into | onto) ${NP} (?<destination> ${N})'}
  - {name: sent-to, label: Entity-Destination, pattern: '(?<entity> ${N}) ${GAP} ${puts} [pos=ADV]? (to | in | inside) ${NP} (?<destination> ${N})'}
  - {name: sends-to, label: Entity-Destination, pattern: '(?<entity> ${N}) <dobj ${puts} >/prep|dative/ (to | in | inside | into) >pobj (?<destination> ${N})'}

  - {name: kept-in, label: Content-Container, pattern: '(?<content> ${N}) ${GAP} ${keeps} (in | inside) ${NP} (?<container> ${N})'}
  - {name: in-container, label: Content-Container, pattern: '(?<content> ${N}) (in | inside) ${NP} (?<container> ${containers})'}
  - {name: container-of, label: Content-Container, pattern: '(?<container> ${containers}) (of | with) ${NP} (?<content> ${N})'}
  - {name: full-of, label: Content-Container, pattern: '(?<container> ${N}) ${GAP} (full of | filled with) ${NP} (?<content> ${N})'}
  - {name: container-holds, label: Content-Container, pattern: '(?<container> ${containers}) ${GAP} [lemma=/contain|hold/] ${NP} (?<content> ${N})'}

  - {name: comes-from, label: Entity-Origin, pattern: '(?<entity> ${N}) ${GAP} ${leaves} (away? from | out of) ${NP} (?<origin> ${N})'}
  - {name: from, label: Entity-Origin, pattern: '(?<entity> ${N}) from ${NP} (?<origin> ${N})'}
  - {name: leaves, label: Entity-Origin, pattern: '(?<entity> ${N}) <nsubj [lemma=leave] >dobj (?<origin> ${N})'}
  - {name: extract, label: Entity-Origin, pattern: '(?<origin> ${N}) (?<entity> [entity=NOMINAL & lemma=/oil|juice|extract|syrup|flour|wine|liquor|sauce|powder|milk/])'}

  - {name: makes, label: Product-Producer, pattern: '(?<producer> ${N}) <nsubj ${makes} >dobj (?<product> ${N})'}
  - {name: who-makes, label: Product-Producer, pattern: '(?<producer> ${N}) >relcl ${makes} >dobj (?<product> ${N})'}
  - {name: made-by, label: Product-Producer, pattern: '(?<product> ${N}) (${GAP} ${makes})? by ${NP} (?<producer> ${N})'}
  - {name: maker-of, label: Product-Producer, pattern: '(?<producer> ${makers}) (of | "''s") ${NP} (?<product> ${N})'}
  - {name: thing-maker, label: Product-Producer, pattern: '(?<product> ${N}) (?<producer> ${makers})'}

  - {name: uses, label: Instrument-Agency, pattern: '(?<agency> ${N}) <nsubj [lemma=/use|wield|apply|employ|operate|utilize/] >dobj (?<instrument> ${N})'}
  - {name: does-with, label: Instrument-Agency, pattern: '(?<agency> ${N}) <nsubj [pos=VERB] >prep with >pobj (?<instrument> ${N})'}
  - {name: does-using, label: Instrument-Agency, pattern: '(?<agency> ${N}) <nsubj [] (>advcl | >xcomp | >prep >pcomp) using >dobj (?<instrument> ${N})'}
  - {name: used-by, label: Instrument-Agency, pattern: '(?<instrument> ${N}) ${GAP} used by ${NP} (?<agency> ${N})'}
  - {name: tool-user, label: Instrument-Agency, pattern: '(?<instrument> ${N}) (?<agency> [entity=NOMINAL & lemma=/user|operator|driver|player|rider/])'}

  - {name: group-of, label: Member-Collection, pattern: '(?<collection> ${groups}) of ${NP} (?<member> ${N})'}
  - {name: in-group, label: Member-Collection, pattern: '(?<member> ${N}) (in | of) ${NP} (?<collection> ${groups})'}
  - {name: joins, label: Member-Collection, pattern: '(?<member> ${N}) ${GAP} ([lemma=join] | [lemma=member] of) ${NP} (?<collection> ${N})'}
  - {name: of-plural, label: Member-Collection, pattern: 'a [pos=ADJ]* (?<collection> [entity=NOMINAL & tag=NN]) of [pos=ADJ]* (?<member> [entity=NOMINAL & tag=NNS])'}

  - {name: part-of, label: Component-Whole, pattern: '(?<component> ${parts}) (of | on | in) ${NP} (?<whole> ${N})'}
  - {name: whole-part, label: Component-Whole, pattern: '(?<whole> ${N}) "''s"? (?<component> ${parts})'}
  - {name: has, label: Component-Whole, pattern: '(?<whole> ${N}) <nsubj [lemma=/have|comprise|include|contain|feature/] >dobj (?<component> ${N})'}
  - {name: consists-of, label: Component-Whole, pattern: '(?<whole> ${N}) ${GAP} [lemma=/consist|compose/] of ${NP} (?<component> ${N})'}
  - {name: is-part-of, label: Component-Whole, pattern: '(?<component> ${N}) ${GAP} [lemma=/part|component/] of ${NP} (?<whole> ${N})'}
  - {name: of-the, label: Component-Whole, pattern: 'the (?<component> ${N}) of (the | a) (?<whole> [entity=NOMINAL & tag=NN])'}

  - {name: tells, label: Message-Topic, pattern: '(?<message> ${N}) <nsubj ${tells} >dobj (?<topic> ${N})'}
  - {name: telling, label: Message-Topic, pattern: '(?<message> ${N}) (>acl | >relcl) ${tells} >dobj (?<topic> ${N})'}
  - {name: told-in, label: Message-Topic, pattern: '(?<topic> ${N}) ${GAP} ${tells} in ${NP} (?<message> ${N})'}
  - {name: about, label: Message-Topic, pattern: '(?<message> ${N}) ${GAP} (about | regarding | concerning | [lemma=focus] on | [lemma=deal] with | [lemma=/relate|devote/] to) ${NP} (?<topic> ${N})'}
  - {name: message-on, label: Message-Topic, pattern: '(?<message> ${messages}) on ${NP} (?<topic> ${N})'}
  - {name: subject-of, label: Message-Topic, pattern: '(?<topic> ${N}) ${GAP} [lemma=/subject|topic|theme/] of ${NP} (?<message> ${N})'}
