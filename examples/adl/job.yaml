# The eight questions of IRIS-HEP's benchmark for analysis description languages.
source:
  type: hdf5
  files: [events.h5]
  tables:
    MET: {path: /MET}
    Jet: {path: /Jet, counts: /nJet}
    Muon: {path: /Muon, counts: /nMuon}
    Electron: {path: /Electron, counts: /nElectron}

modules:
  # The missing transverse energy; the pt of all jets; and that of the central ones.
  q1: {type: histogram, x: MET.pt, bins: [100, 0, 2000]}
  q2: {type: histogram, x: Jet.pt, bins: [100, 15, 60]}
  q3: {type: histogram, x: "Jet.pt[abs(Jet.eta) < 1]", bins: [100, 15, 60]}

  # The missing energy, in events with two hard jets; and in those with a Z that decays to muons.
  q4: {type: histogram, x: MET.pt, where: sum(Jet.pt > 40) > 1, bins: [100, 0, 2000]}
  dimuons:
    type: select
    for: one, other in combinations(Muon, 2)
    where: one.charge != other.charge and 60 < (one + other).mass < 120
  q5: {type: histogram, x: MET.pt, where: len(dimuons) > 0, bins: [100, 0, 2000]}

  # The three jets that are most like a top quark: their pt, and their best b tag.
  trijet:
    type: select
    for: i, j, k in combinations(Jet, 3)
    order_by: abs((i + j + k).mass - 172.5)
    limit: 1
  q6a: {type: histogram, from: trijet, x: (i + j + k).pt, bins: [100, 15, 40]}
  q6b: {type: histogram, from: trijet, x: "max(i.btag, j.btag, k.btag)", bins: [100, 0, 1]}

  # The summed pt of the hard jets that have no lepton near them.
  Lepton: {type: concat, tables: [Muon, Electron]}
  isolated:
    type: select
    for: jet in Jet if jet.pt > 30
    where: not any(lepton.pt > 10 and delta_r(jet, lepton) < 0.4 for lepton in Lepton)
  q7: {type: histogram, x: sum(isolated.jet.pt), where: len(isolated) > 0, bins: [100, 15, 200]}

  # The transverse mass of the missing energy and the hardest lepton that is not from the best Z.
  boson:
    type: select
    for: one, other in combinations(Lepton, 2)
    where: one.origin == other.origin and one.charge != other.charge
    order_by: abs((one + other).mass - 91.2)
    limit: 1
  extra:
    type: select
    for: z in boson for lepton in Lepton if lepton not in (z.one, z.other)
    order_by: -lepton.pt
    limit: 1
    columns:
      mt: sqrt(2 * lepton.pt * MET.pt * (1 - cos(MET.phi - lepton.phi)))
  q8: {type: histogram, x: extra.mt, bins: [100, 15, 250]}

outputs:
  out: {type: hdf5, file: histograms.h5}
