"""Drives the real coding agents against a mock model: scenarios.py SCENARIO AGENT...

`tests/cli/real_agents.rs` runs this. ULC_TEST_AGENTS names the folder with the mock, and with the scripts that
know how to talk to each agent. They give each run a scratch home, no variables and no network but loopback.
"""
import importlib
import os
import sys
import time

if "ULC_TEST_AGENTS" in os.environ:
    # The script is started again with a clean environment, so the folder goes along as an argument.
    sys.argv.append(os.path.abspath(os.environ["ULC_TEST_AGENTS"]))
sys.dont_write_bytecode = True
sys.path.insert(0, sys.argv[-1])

import setups
from mock import Call
from world import CANARY, PASSAGE, Terminal, World, check, finish, isolate, text_of

AWKWARD = "Charge $5 a month, run `make` and say \"yes\" or 'no'"
REMINDER = "since this session last wrote"
REPLACES = "replaces any earlier one"
LAST_WORDS = "Unreviewed Last Words of"
RESUME = {"claude-code": ["--continue"], "codex": ["resume", "--last"], "gemini": ["--resume", "latest"],
          "copilot": ["--continue"]}
COMMIT = "git -c user.name=a -c user.email=a@example.com commit -q --allow-empty -m Work"


class Agent:
    """One agent in a project. `script` is the outside module that knows its command line and its screen."""

    def __init__(self, world, name):
        self.world, self.name = world, name
        module = "claude" if name == "claude-code" else name
        self.script = importlib.import_module(module)
        # The set-ups each make a world of their own, and these agents have to share one.
        setups.World = lambda *_, **__: world
        getattr(setups, module)()

    def call(self, tool, **arguments):
        if self.name == "opencode":
            return Call(f"ulc_{tool}", arguments)
        # Claude Code's script searches for the tool first, which it should not need to.
        return self.script.mcp(tool, arguments)[-1]

    def run(self, *steps, flags=(), **options):
        return self.world.drive(self.script.ask("Work on the cart.", *flags), *steps, **options)

    def screen(self, *flags):
        # An earlier tmux server may still be going down.
        time.sleep(1)
        terminal = Terminal(self.world, [*self.script.SCREEN, *flags])
        terminal.wait(self.script.READY, seconds=90)
        return terminal

    def turn(self, terminal, *steps, tokens=100):
        """Sends a prompt, waits for the last word of the last step, and returns the requests that were made."""
        self.world.mock.script(*steps, tokens=tokens)
        terminal.say("Go on.")
        last_word = steps[-1].split()[-1]
        screen = terminal.wait(last_word, seconds=60)
        assert last_word in screen, screen
        return self.world.mock.turns

    def check(self, name, passed, seen=""):
        check(f"{self.name}: {name}", passed, "" if passed else seen)

    def check_count(self, name, request, needle, expected=1):
        count = text_of(request).count(needle)
        self.check(name, count == expected, f"{count} copies")


def writes(agent):
    world = agent.world
    world.sh("ulc update --add-constraint 'No cards' --add-note 'Cart is next'")
    turns = agent.run(agent.call("ledger_add", type="decision", text=AWKWARD, why="It costs $20"),
                      agent.call("ledger_retire", item="Cart is next"),
                      agent.call("ledger_retire", item="No cards"))
    decision, retirement = world.records()[-2:]
    agent.check("stores a decision exactly", decision["text"] == AWKWARD, decision)
    agent.check("retires a note", retirement["text"] == "Cart is next", retirement)
    agent.check("cannot drop a constraint", "may not drop a constraint" in text_of(turns[-1]))
    agent.check("writes under its own name", decision["agent"] == retirement["agent"] == agent.name, decision)
    agent.check_count("gets the passage once", turns[0], PASSAGE)
    if agent.name != "opencode":
        agent.check_count("gets the block once", turns[0], CANARY)
        agent.check("names its session", decision.get("session") and decision["session"] == retirement.get("session"))

    passage = (world.project / "AGENTS.md").read_text()
    command = passage.split("```sh\n")[1].split("```")[0].replace("<what>", "Pay $7 for `it`, \\\"now\\\"")
    flags = agent.script.unrestricted
    if agent.name == "codex":
        flags = ("--add-dir", str(world.home / ".ulc"))
    agent.run(agent.script.shell(command), flags=flags)
    by_shell = world.records()[-2]
    agent.check("stores exact text by the shell form", by_shell["text"] == 'Pay $7 for `it`, "now"', by_shell)
    agent.check("is known in its shell", by_shell["agent"] == agent.name, by_shell)
    if agent.name != "opencode":
        agent.check("has a new session there", by_shell.get("session") not in (None, decision["session"]), by_shell)


def relay(*agents):
    """Each hands over to the next, first with a handoff and then by being killed."""
    for agent, successor in zip(agents, agents[1:] + agents[:1]):
        handoff, words = f"HANDOFF-OF-{agent.name}", f"WORDS-OF-{agent.name}"
        agent.run(agent.call("ledger_add", type="handoff", text=handoff, next="Payments"), "Recorded.")
        first = text_of(successor.run()[0])
        successor.check("starts with the handoff, and no last words", handoff in first and LAST_WORDS not in first)

        with agent.screen() as terminal:
            agent.turn(terminal, f"The refund path is half done. {words}")
            pane = terminal.tmux("list-panes", "-F", "#{pane_pid}").strip()
            agent.world.sh(f"pkill -KILL -s {pane}")
        first = text_of(successor.run()[0])
        successor.check("starts with the last words", f"{LAST_WORDS} {agent.name}" in first and words in first)


def reminds(agent):
    world = agent.world
    # The sandbox of Codex keeps .git read-only.
    free = {"codex": ("--sandbox", "danger-full-access")}.get(agent.name, agent.script.unrestricted)
    commits = lambda: int(world.sh("git rev-list --all --count"))
    turns = agent.run(agent.script.shell(COMMIT), "THE-REAL-ANSWER", flags=free)
    agent.check("commits in a headless run", commits() == 1)
    agent.check("is not reminded there", len(turns) == 2 and "THE-REAL-ANSWER" in world.last.stdout, len(turns))
    piped = [word for word in agent.script.ask("-", *free) if agent.name == "codex" or word != "-"]
    if agent.name != "claude-code":
        piped = [word for word in piped if word != "-p"]
    turns = world.drive(piped, agent.script.shell(COMMIT), "THE-REAL-ANSWER", input="Work on the cart.")
    agent.check("nor with its prompt piped in", commits() == 2 and len(turns) == 2, len(turns))

    with agent.screen() as terminal:
        agent.check("is not reminded with no commit", len(agent.turn(terminal, "FIRST")) == 1)
        world.sh(COMMIT)
        turns = agent.turn(terminal, "SECOND", agent.call("ledger_add", type="handoff", text="Cart", next="Pay"), "THIRD")
        agent.check("is reminded after a commit", len(turns) == 3 and REMINDER in text_of(turns[1]), len(turns))
        agent.check("records with no prompt on screen", world.records()[-1]["text"] == "Cart")
        turns = agent.turn(terminal, "FOURTH")
        agent.check("is reminded once", len(turns) == 1 and text_of(turns[0]).count(REMINDER) == 1, len(turns))
        world.sh(COMMIT)
        agent.turn(terminal, "FIFTH", "Nothing to record. SIXTH")
        agent.check("is not pressed when it declines", len(agent.turn(terminal, "SEVENTH")) == 1)


def arrives(agent):
    world, script = agent.world, agent.script
    below = agent.run(cwd="src")[0]
    agent.check_count("block in a subfolder", below, CANARY)
    agent.check_count("passage in a subfolder", below, PASSAGE)
    world.sh("ulc add handoff 'Nothing yet' --next Begin")
    agent.run()
    agent.check_count("block on resume", world.drive(script.resume("Go on."))[0], CANARY)
    world.sh("ulc add fact FRESH2204")
    resumed = text_of(world.drive(script.resume("Go on."))[0])
    agent.check("a changed block replaces the old", resumed.count("FRESH2204") == 1 and REPLACES in resumed)

    with agent.screen() as terminal:
        # Long enough to be worth compacting, and varied, or Gemini takes it for a loop.
        long_answer = " ".join(str(n ** 7) for n in range(400)) + " FIRST"
        agent.check_count("block on screen", agent.turn(terminal, long_answer, tokens=50_000)[0], CANARY)
        world.mock.script("<summary>Work on the cart.</summary>")
        terminal.say(script.COMPACT)
        terminal.wait(*script.COMPACTED)
        for answer in ("SECOND", "THIRD"):
            request = agent.turn(terminal, answer)[0]
            agent.check_count("block after compaction", request, CANARY)
            agent.check_count("passage after compaction", request, PASSAGE)
        agent.turn(terminal, agent.call("ledger_add", type="progress", text="Before"), "FOURTH")
        terminal.say("/clear")
        terminal.wait("never shown", seconds=3)
        turns = agent.turn(terminal, agent.call("ledger_add", type="progress", text="After"), "FIFTH")
        agent.check_count("block after /clear", turns[0], CANARY)
        agent.check_count("block in the turn after that", agent.turn(terminal, "SIXTH")[0], CANARY)
        before, after = (record.get("session") for record in world.records()[-2:])
        agent.check("names the new session after /clear", before and after and before != after, (before, after))

    with agent.screen(*RESUME[agent.name]) as terminal:
        request = text_of(agent.turn(terminal, "SEVENTH")[0])
        agent.check("resumes on screen", "SIXTH" in request)
        agent.check("has one block then, or a newer one", request.count(CANARY) == 1 or REPLACES in request)
        agent.check_count("and no more in the next turn", agent.turn(terminal, "EIGHTH")[0], CANARY, request.count(CANARY))


if __name__ == "__main__":
    isolate()
    scenario, *names = sys.argv[1:-1]
    project = World("-".join([scenario, *names]), integrate=("--check",))
    project.write("AGENTS.md", "Run the tests before a commit.\n")
    agents = [Agent(project, name) for name in names]
    # All of them, since that is where one could get another's passage or hook as well.
    project.sh("ulc integrate --all")
    for each in agents:
        if each.name == "codex":
            each.script.trust_hooks(project)
    {it.__name__: it for it in (writes, relay, reminds, arrives)}[scenario](*agents)
    finish()
