// The host for JATOS. A run's state is its study session, and lists are counted in the batch session.

const CLAIM_ATTEMPTS = 8;

function shuffled(values) {
  const keyed = values.map((value) => [Math.random(), value]);
  return keyed.sort(([a], [b]) => a - b).map(([, value]) => value);
}

// Practice, then the test items shuffled, with one check in each equal stretch of them.
function runningOrder(rows) {
  const ofKind = (kind) => [...rows.keys()].filter((position) => rows[position].kind === kind);
  const order = shuffled(ofKind("test"));
  const checks = shuffled(ofKind("check"));
  const stretch = order.length / checks.length;
  checks.forEach((check, index) => {
    order.splice(Math.floor((index + Math.random()) * stretch) + 1 + index, 0, check);
  });
  return [...ofKind("practice"), ...order];
}

function neediestList() {
  const cutoff = Date.now() - study.timeout_minutes * 60000;
  const held = new Map(Object.keys(study.lists).map((list) => [list, 0]));
  for (const { list, started, finished } of Object.values(jatos.batchSession.getAll() ?? {})) {
    if (held.has(list) && (finished || started > cutoff)) held.set(list, held.get(list) + 1);
  }
  const fewest = Math.min(...held.values());
  return shuffled([...held.keys()].filter((list) => held.get(list) === fewest))[0];
}

// JATOS refuses a change made on an outdated view, so two newcomers never count the same free place.
// If it keeps refusing, the participant goes on uncounted.
async function claimPlace(submission, place) {
  for (let attempt = 1; ; attempt++) {
    const claim = place();
    try {
      await jatos.batchSession.set(submission, claim);
      return claim.list;
    } catch {
      if (attempt === CLAIM_ATTEMPTS) return claim.list;
      await pause(Math.random() * 100 * attempt);
    }
  }
}

function jatosHost() {
  let run;
  const prolificId = () => jatos.urlQueryParameters.PROLIFIC_PID;
  const trials = () => run.order.map((position) => study.lists[run.list][position]);
  const completion = () => (prolificId() ? study.prolific_completion : study.completion);
  const session = () => ({ trials: trials(), answered: run.ratings.length });

  // The whole result replaces the last one, so a repeat doubles nothing.
  async function store() {
    const { submission, list } = run;
    const who = { factive: 1, participant: prolificId() || submission, submission };
    const where = { list, trials: run.order.length, scale: study.scale.name };
    const ratings = trials().slice(0, run.ratings.length).map(({ item, kind, antecedent, consequent }, index) => {
      return { ...who, ...where, item, kind, ...run.ratings[index], antecedent, consequent };
    });
    const answers = Object.entries(run.answers).map(([question, answer]) => ({ ...who, question, answer }));
    // The session comes first: a reload goes on from it, and so never contradicts a stored result.
    await jatos.setStudySessionData(run);
    await jatos.submitResultData([...ratings, ...answers]);
  }

  return {
    async resume() {
      await new Promise((resolve) => jatos.onLoad(resolve));
      if (!jatos.studySessionData?.order) return null;
      run = jatos.studySessionData;
      return session();
    },
    async join() {
      if (!run) {
        const submission = randomId();
        const asked = jatos.urlQueryParameters.list;
        const list = await claimPlace(submission, () => ({
          list: Object.hasOwn(study.lists, asked) ? asked : neediestList(),
          started: Date.now(),
        }));
        run = { submission, list, order: runningOrder(study.lists[list]), ratings: [], answers: {} };
      }
      await jatos.setStudySessionData(run);
      return session();
    },
    async save(answer) {
      run.ratings[answer.trial - 1] = answer;
      await store();
      return answer.trial;
    },
    async finish(answers) {
      run.answers = answers;
      await store();
      await claimPlace(run.submission, () => ({ list: run.list, finished: true }));
      // The answers are stored whether or not this goes through, and it may be tried only once.
      await Promise.allSettled([jatos.endStudyAjax(true)]);
      return completion();
    },
  };
}

runStudy(jatosHost());
