// Compares a reply with those that the server's grader passed. It knows nothing of blackjack.

const NUMBER = /^[+-]?(\d{1,12}(\.\d{0,20})?|\.\d{1,20})([eE][+-]?\d{1,2})?$/;
const TOO_LARGE = 1e12;

export const isRight = (mark) => mark !== "wrong" && mark !== "blank";

// Returns the `reply` to send, and `marks`: one, or one for each cell of a blank chart.
// It throws, with a sentence for the player, if that reply cannot be given. Null is no reply.
export function marked(question, typed, cells) {
  if (question.cells) return markedChart(question, typed, cells);
  if (typed === null) return { reply: null, marks: ["wrong"] };
  if (question.bands) return markedNumber(question, typed);
  if (!question.replies[typed]) throw new Error(question.refusals[typed] ?? "Choose one of the answers.");
  return { reply: typed, marks: [question.replies[typed].mark] };
}

function markedNumber(question, typed) {
  const reply = typed.replace(/[−–—]/g, "-").replaceAll(",", ".").trim().replace(/^([+-])\s+/, "$1");
  const number = Number(reply);
  if (!NUMBER.test(reply) || Math.abs(number) >= TOO_LARGE) {
    const given = reply ? `“${typed.trim()}”` : "An empty field";
    throw new Error(`${given} is not ${question.asksFor}. Write a number such as 3, -2 or 1.5.`);
  }
  const hasPoint = reply.includes(".") || !Number.isInteger(Number(number.toFixed(20)));
  const holds = ([low, high, , needsPoint]) => low <= number && number <= high && (hasPoint || !needsPoint);
  return { reply, marks: [question.bands.find(holds)?.[2] ?? "wrong"] };
}

function markedChart(question, typed, cells) {
  const codes = typed?.split(",") ?? [];
  if (typed !== null && !codes.some(Boolean)) {
    throw new Error("Fill in the chart first. Leave blank any cell that you do not know.");
  }
  return { reply: typed, marks: question.cells.map((name, place) => cells[name].replies[codes[place] ?? ""][0]) };
}
