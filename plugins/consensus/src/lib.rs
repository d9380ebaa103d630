//! A population search over any initializers.
//!
//! Each start is grown by cheap self-learning. Then the members breed: the sum of a few members'
//! maps starts a new one. What they agree on is mostly right, and their errors cancel.

use std::collections::BTreeSet;

use ubdi_api::{
    Provenance, Stage,
    kernels::{Search, random::Stream, vector},
    measure::{map_agreement, mean_best_cosine},
    prelude::*,
};
use ubdi_sdi as _;
use ubdi_topics::search_space;

const WORDS: usize = 4000;

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
struct Consensus {
    /// What makes the first members. Those that depend on the seed take turns to fill the
    /// population; each other one runs once. One that cannot work on these spaces is left out.
    #[schemars(length(min = 1))]
    starts: Vec<Stage<dyn Initializer>>,
    /// What turns a start into a member.
    grow: Vec<Stage<dyn Refiner>>,
    /// How many members there are.
    #[schemars(range(min = 2, max = 10_000))]
    population: usize,
    /// The most times that they breed.
    generations: usize,
    /// How many members' maps are summed into a new start.
    #[schemars(range(min = 1))]
    parents: usize,
    /// Stop when the better half of the members agree with the best this well: the mean cosine
    /// between their images of a word.
    #[schemars(range(min = 0, max = 1))]
    agreement: f64,
}

impl Default for Consensus {
    fn default() -> Self {
        let start = json!({ "topics": { "draws": 2 } });
        let grow = json!({ "sdi": { "max-rounds": 40, "patience": 100, "refresh": 25, "rank-prior": 0.015, "words": WORDS, "preprocess": search_space() } });
        Self {
            starts: vec![Stage::from_value(start).expect("`topics` is linked")],
            grow: vec![Stage::from_value(grow).expect("`sdi` is linked")],
            population: 6,
            generations: 3,
            parents: 2,
            agreement: 0.8,
        }
    }
}

register!(
    Plugin::initializer::<Consensus>(
        "consensus",
        "Grow many rough starts by self-learning, and breed the best by summing their maps"
    )
    .preprocess(search_space)
    .words(WORDS)
    .tags(&[Tag::Stochastic])
    .small(|| json!({ "population": 4, "generations": 1 }))
);

struct Member {
    alignment: Alignment,
    map: Matrix,
    /// The mean best cosine under `map`.
    fitness: f64,
}

impl Initializer for Consensus {
    fn initialize(&self, spaces: &Spaces, cx: &mut Context) -> Result<Alignment> {
        cx.expect_rounds(self.population + self.generations * (self.population - 1));
        let mut members = self.first_members(spaces, cx)?;
        let second_moment = spaces.source.second_moment();
        for generation in 0.. {
            members.sort_by(|a, b| b.fitness.total_cmp(&a.fitness));
            cx.objective(members[0].fitness);
            let agreement = agreement(&second_moment, &members);
            cx.note("generations", generation);
            cx.note("agreement", agreement);
            if generation == self.generations || agreement >= self.agreement || cx.is_interrupted() {
                break;
            }
            let children = cx.parallel(1..self.population, |_, cx| {
                cx.next_round().then(|| self.grown(spaces, self.bred(spaces, &members, cx.random()), cx))
            });
            members.truncate(1);
            members.extend(children.into_iter().flatten().collect::<Result<Vec<_>>>()?);
        }
        Ok(members.swap_remove(0).alignment)
    }
}

impl Consensus {
    fn first_members(&self, spaces: &Spaces, cx: &mut Context) -> Result<Vec<Member>> {
        let (varying, fixed): (Vec<_>, Vec<_>) =
            self.starts.iter().partition(|start| start.plugin().has(Tag::Stochastic));
        let turns = fixed.into_iter().chain(varying.into_iter().cycle()).take(self.population.max(self.starts.len()));
        let outcomes = cx.parallel(turns.enumerate(), |(turn, start), cx| {
            // Each start runs once even after an interrupt, so that there is a result.
            (cx.next_round() || turn < self.starts.len())
                .then(|| start.run(spaces, cx).and_then(|start| self.grown(spaces, start, cx)))
        });
        let (mut members, mut errors) = (Vec::new(), Vec::new());
        for outcome in outcomes.into_iter().flatten() {
            match outcome {
                Ok(member) => members.push(member),
                Err(error) => errors.push(error),
            }
        }
        if members.is_empty() {
            return Err(errors.swap_remove(0));
        }
        if !errors.is_empty() {
            cx.note("left_out", errors.iter().map(Error::to_string).collect::<BTreeSet<_>>());
        }
        Ok(members)
    }

    fn grown(&self, spaces: &Spaces, start: Alignment, cx: &mut Context) -> Result<Member> {
        let alignment = Stage::run_all(&self.grow, spaces, start, cx)?;
        let map = alignment.rotation(spaces);
        let (forward, backward) =
            Search::new(&spaces.source.vectors().matmul(&map), spaces.target.vectors()).two_way(1);
        let fitness = mean_best_cosine(Sides::new(&forward.mean_scores(), &backward.mean_scores()), Direction::Union);
        Ok(Member { alignment, map, fitness })
    }

    /// The sum of the maps of distinct parents, each drawn with odds that fall with its rank.
    fn bred(&self, spaces: &Spaces, members: &[Member], stream: &mut Stream) -> Alignment {
        let ranked: Vec<_> = members.iter().zip((1..=members.len()).rev()).collect();
        let parents = random::IndexedRandom::sample_weighted(
            ranked.as_slice(),
            stream,
            self.parents.min(members.len()),
            |&(_, odds)| odds as f64,
        );
        let parents: Vec<&Member> = parents.expect("the odds are positive").map(|&(member, _)| member).collect();
        let sum = parents[1..].iter().fold(parents[0].map.clone(), |sum, parent| sum.add_scaled(1.0, &parent.map));
        let provenance =
            parents.iter().fold(Provenance::default(), |all, parent| all.after(parent.alignment.provenance()));
        Alignment::from_rough_map(spaces, &sum).with_provenance(provenance)
    }
}

/// The mean cosine between a word's images under the best map and under each of the better half.
fn agreement(second_moment: &Matrix, members: &[Member]) -> f64 {
    let others = members.iter().take(members.len().div_ceil(2).max(2)).skip(1);
    vector::mean(others.map(|member| map_agreement(second_moment, &members[0].map, &member.map) as f32))
}
