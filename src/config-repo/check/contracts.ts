/** A state must be able to do what it promises the user, and must lead somewhere unless it is an ending. */
import { ANY, interactionAt, UNKNOWN, type Response } from '../../engine/index.ts';
import { isObject, parseJson } from '../../data/json.ts';
import { names } from '../../expressions/templates/template.ts';
import type { StateNode } from './graph/state-graph.ts';
import type { Review } from './review.ts';
import type { Explored } from './graph/trial.ts';

const WAITING_MODES = ['COLLECT', 'CONFIRM', 'PROCESSING', 'REVIEW', 'DISAMBIGUATE', 'PENDING_ACTION'];
/** Packs often leave their endings without the mode FINAL, and then only the name tells. */
const ENDING_NAME =
  /(ED|DONE|SENT|KEPT|PAID|END|FINAL|COMPLETE|SUCCESS|ERROR|FAIL|FAILURE|CANCEL|BYE|HANDOFF|RESULT)(_|$)/;
const WAITING_NAME = /^(A?WAIT|PENDING|COLLECT|CONFIRM(ATION)?(_|$)|ASK|NEED)/;

export function checkContracts(review: Review, walk: Explored): void {
  const contracts = new Map(
    review.rows.ce_prompt_template.map((row) => [row.template_id, row.interaction_contract]),
  );
  for (const node of walk.graph.nodes()) {
    if (node.isLed || node.rests.length === 0 || node.intent === UNKNOWN) continue;
    const prompt = review.config.prompts.inForce(node).find(({ interaction }) => interaction);
    const written = parseJson(contracts.get(prompt?.id ?? NaN) ?? '');
    const broken =
      prompt &&
      checkContract(
        review,
        node,
        prompt.id,
        prompt.state !== ANY && isObject(written) && 'allows' in written,
      );
    if (!broken) checkDeadEnd(review, walk, node);
  }
}

function checkContract(review: Review, node: StateNode, id: number, isWritten: boolean): boolean {
  const { config } = review;
  const { mode, allows } = interactionAt(config, node);
  const row = { table: 'ce_prompt_template', id } as const;
  const where = `${node.intent}/${node.state}`;
  if (
    isWritten &&
    allows.includes('retry') &&
    !node.stalls &&
    node.calls.size === 0 &&
    !retriesByRule(node)
  ) {
    review.warn(
      'BAD_CONTRACT',
      row,
      `${where} allows retry, but no tool or task runs or fails there. Remove retry from its contract, or scope the call to this state.`,
    );
  }
  if (isWritten && allows.includes('edit') && !node.hasSchema) {
    review.warn(
      'BAD_CONTRACT',
      row,
      `${where} allows edit, but no schema is in force there, so it has no slot to edit. Add a ce_output_schema row, or remove edit from its contract.`,
    );
  } else if (mode === 'COLLECT' && !node.hasSchema && node.moves.size === 0) {
    review.warn(
      'BAD_CONTRACT',
      row,
      `${where} is to COLLECT, but no schema is in force there. Add a ce_output_schema row.`,
    );
  }
  const asks = allows.includes('affirm') && node.rests.some((at) => !at.lacks);
  if (!asks || node.takesYes) return false;
  const cause = mode === 'FINAL' ? 'it is FINAL' : 'a "yes" there sets off no rule, pending action or tool';
  review.reportUnlessCode(
    'BAD_CONTRACT',
    row,
    `${where} allows affirm, but ${cause}, so it is a dead end. Add a rule on routing_decision PROCEED_CONFIRMED or a ce_pending_action row, or remove affirm.`,
  );
  return true;
}

function retriesByRule({ moves, takesYes }: StateNode): boolean {
  return !takesYes && [...moves.values()].some(({ to }) => to.calls.size > 0);
}

function onlyNamesGaps(response: Response | undefined): boolean {
  return names(response?.exact, ['missing_fields', 'missing_labels']) && !hasBranches(response!);
}

function hasBranches({ exact }: Response): boolean {
  return /#if|\?.*:/.test(exact?.source ?? '');
}

function checkDeadEnd(review: Review, { graph }: Explored, node: StateNode): void {
  const { config } = review;
  const { mode } = interactionAt(config, node);
  const goesOn = [...node.moves.values()].length > 0 || node.calls.size > 0;
  const [response] = config.responses.inForce(node);
  if (
    goesOn &&
    (mode === 'COLLECT' || onlyNamesGaps(response)) &&
    node.rests.some(({ isStuck }) => isStuck)
  ) {
    const message = `It leads ${node.intent} to ${node.state}, which is a dead end once every slot is filled: no rule moves on then. Add one on schemaComplete == true.`;
    return review.warn('DEAD_END', node.trail.by, message);
  }
  if (goesOn || ['FINAL', 'ERROR', 'IDLE', 'FOLLOW_UP'].includes(mode)) return;
  const siblings = [...graph.intents.get(node.intent)!.values()];
  const marksEndings = siblings.some((other) => interactionAt(config, other).mode === 'FINAL');
  const collects =
    (node.isEntry || config.schemas.at(node.intent, node.state).length > 0) &&
    node.rests.some((at) => at.lacks);
  const onlyAsks = collects && response?.type === 'EXACT' && !hasBranches(response);
  const looksUnfinished =
    WAITING_NAME.test(node.state) || (marksEndings && !node.isEntry && !ENDING_NAME.test(node.state));
  const waits = WAITING_MODES.includes(mode);
  if (!response || !(waits || onlyAsks || looksUnfinished)) return;
  review.reportUnlessCode(
    'DEAD_END',
    node.trail.by,
    `It leads ${node.intent} to ${node.state}, which is a dead end: no rule leaves it, and it calls nothing. Add a rule that moves on, or give the state interaction_mode FINAL.`,
    waits && (mode !== 'COLLECT' || response.type === 'EXACT'),
  );
}
