/** Words of grammar and of advice. They say nothing of a person, and a rule that lost one would mean something else. */
const plainWords = new Set(
  `about above after again against all already also always am an and another answer answered any anything are
  argument arguments as ask asked asks at avoid avoids back be because been before being below between both but by
  call called calls can cannot change check confirm could did didn do does doesn don done down during each either
  else erased error even ever every example except fail failed fails first for from get give given gives go goes got
  had has have he hello her here hers hey hi him his how if in instead into is isn it its just keep last least less
  let like ll look made make many me mention mentions more most much must my name need needed needs neither never
  new next no none nor not nothing now of off ok okay on once one only or other our out over own pass please re
  rejected reply request right same say says send she should since so some something sorry still stop such sure take
  task tell than thank thanks that the their them then there these they this those through to too tool try two under
  unless until up us use used user value ve very want wants was wasn we were what when whenever where whether which
  while who why with without won would wrong yes yet you your`.split(/\s+/),
);

export const isPlain = (word: string): boolean => plainWords.has(word);
