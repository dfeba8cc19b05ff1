"""Games that put each subsystem's state to work, for the one restore-then-step test. A subsystem adds a row."""

import runpy
import shutil
import wave
from itertools import count
from pathlib import Path
from types import SimpleNamespace

import talos
from talos import Behavior, Light, Mesh, Transform, Vec3, Velocity, esper
from tests.puppet import Puppet


def the_yard(game):
    game.input.axis("move", (0, 1), frames=170)


def held_input(game):
    def act(game, dt):
        actions = game.input.actions
        game.hud["sum"] = game.hud.get("sum", 0) + actions.axis("move").x + actions.pressed("jump")
        if game.frame % 23 == 1:
            game.input.key("D", game.frame % 2)
            game.input.press("jump", frames=5)
            game.input.mouse(3, 1, frames=4)
            game.input.gamepad("LeftX", game.rng.uniform(-1, 1))

    game.add_system(act)


class Gossip(Behavior):
    friend: talos.Entity | None = None
    heard: dict = {}  # noqa: RUF012

    def init(self, ctx):
        ctx.events.on("news", self.hear)

    def update(self, ctx, dt):
        ctx.events.emit("news", {"at": Vec3(ctx.rng.gauss(0, 1), 0, 0)})
        if ctx.frame % 40 == 7:
            if self.friend:
                self.friend.despawn()
            self.friend = ctx.game.spawn(Mesh(), Light(), parent=ctx.entity, tags=["friend"])
            self.friend.set("material", roughness=ctx.rng.random())
            self.friend.set("light", on=False)
            ctx.entity.teleport((ctx.rng.random(), 9, 0))

    def hear(self, ctx, data):
        self.heard[ctx.frame % 3, "x"] = Vec3(*data["at"])


def behaviours_events_and_overrides(game):
    game.spawn(Gossip())


@talos.component
class Spark:
    life: float = 1.0


@talos.system
def fizzle(spark: Spark, t: Transform, me: talos.Self) -> None:
    spark.life -= me.random() * 0.1
    t.position += Vec3(spark.life, 0, 0)
    if spark.life < 0:
        me.despawn()


def kernels_and_hierarchy(game):
    def shower(game, dt):
        if game.frame % 9 == 0:
            batch = game.world.spawn_batch(5, Transform(), Velocity(), Spark())
            game.spawn(Gossip(), parent=game.entity(batch.handles[0]))

    game.add_system(shower)
    game.add_system(fizzle)


class Tide(talos.Plugin):
    level = 0.0

    def build(self, game):
        game.add_system(lambda game, dt: setattr(self, "level", self.level + game.rng.random()))

    def save(self):
        return {"level": self.level}

    def load(self, data):
        self.level = data["level"]


def a_plugin(game):
    game.add_plugin(Tide())


def a_follow_camera(game):
    game.camera.follow(game["player"])
    game.input.mouse(5, 1, frames=150)
    game.input.axis("move", (1, 0), frames=150)


def rigs_players_and_the_pointer(game):
    def direct(game, dt):
        camera, hero, turn = game.camera, game["player"], game.frame % 45
        if turn == 1:
            [camera.orbit, camera.first_person, camera.follow][game.frame % 4 % 3](hero, chase=2, spin=5)
            camera.set(pitch=10, distance=9)
            camera.shake(1, seconds=0.5)
            game.input.assign(["keyboard-left", "mouse"], ["pad1"])
            game.input._steer(hero, (1, -1), 3, 0.6, True, 20)
            game.input.axis("move", (1, 0), frames=9, entity=game["lamp"])
        elif turn == 40:
            camera.fit((-9, -9), (9, 9)) if game.frame % 2 else camera.fixed((0, 9, 9), hero)
        game.input.plug(1, turn < 20)
        game.input.gamepad("LeftX", turn / 45)
        game.input.mouse_button("right", turn % 3)
        game.input.point((turn, 7))
        game.input.wheel(turn % 2)

    game.add_system(direct)


class Trail:
    def __init__(self, leader):
        self.leader, self.steps = leader, []

    def mark(self, frame):
        self.steps[-2:] = [*self.steps[-1:], frame]


class Parade(esper.Processor):
    def __init__(self, game):
        self.game, self.newest, self.clock = game, None, 0.0

    def process(self, dt):
        self.clock += dt
        esper.dispatch_event("tick", self.game.frame)
        if self.game.frame % 6 == 0:
            self.newest = Trail(self.newest)
            esper.create_entity(self.newest, Transform(), Spark(life=2.0))
            esper.set_handler("tick", self.newest.mark)
        for entity, (trail, spark) in esper.get_components(Trail, Spark):
            if spark.life < 1 and entity % 2:
                esper.remove_handler("tick", trail.mark)
                esper.delete_entity(entity)


def an_esper_world(game, names=count()):  # noqa: B008
    esper.switch_world(f"parade {next(names)}")
    esper.create_entity(Trail(None))
    esper.add_processor(Parade(game))
    esper.add_processor(fizzle, priority=1)
    esper.attach(game)


@talos.system
def dent(spark: Spark, collisions: talos.Collisions) -> None:
    for impulse in collisions.impulse:
        spark.life += impulse


def a_drifting_car_and_its_collisions(game):
    def drive(game, dt):
        game["car"][talos.Vehicle].drive(1, game.frame > 170, game.frame % 80 / 40 - 1, 40 < game.frame < 125)

    body, vehicle = talos.Collider(size=(1, 0.4, 2)), talos.Vehicle("script", drift=talos.Drift(min_speed=1))
    car = game.spawn(body, vehicle, Spark(), id="car", position=(3, 0.6, 5))
    game.spawn(talos.Wheel(), parent=car)
    game.add_system(drive)
    game.add_system(dent)


def jumps_platforms_and_teleports(game):
    def act(game, dt):
        if game.frame % 45 == 1:
            game["player"].teleport((3, 1.2, 5), yaw=game.frame)
        if game.frame % 11 == 0:
            game.input.press("jump", frames=game.frame % 7 + 1)
        game["player"][talos.Controller].drop = game.frame % 80 == 20

    ferry = talos.RigidBody("kinematic", velocity=(0.5, 0, 0))
    game.spawn(talos.Collider(one_way=True), ferry, position=(3, 1, 5), scale=(4, 0.2, 2))
    game.input.axis("move", (0.3, 0.3), frames=170)
    game.add_system(act)


def joints_and_forces(game):
    solid, body, joint = talos.Collider, talos.RigidBody, talos.Joint
    arm = game.spawn(solid(size=(2, 0.2, 0.2)), body(), joint("hinge", limits=(-40, 40)), position=(5, 3, 5))
    weight = game.spawn(solid("cylinder"), body(), joint("rope", arm.handle, to_anchor=(1, 0, 0)), position=(6, 1, 5))
    game.spawn(solid(size=(3, 0.1, 3), one_way=True), position=(-5, 1.5, 5))
    hopper = game.spawn(solid("sphere", layer=2), body(ccd=True, velocity=(0, 8, 0)), position=(-5, 0.5, 5))

    def meddle(game, dt):  # late, so that what it adds is waiting in every snapshot
        hopper.body.apply_force((0, 2, 0), point=hopper.position + Vec3(0.1, 0, 0))
        if game.frame % 47 == 0:
            weight.body.apply_impulse((1, 0, 1), point=(6, 2, 5))
            arm.set("joint", motor_speed=game.rng.uniform(-90, 90), motor_force=50)
        if game.frame == 130:
            arm.despawn()

    game.add_system(lambda game, dt: arm.alive and meddle(game, dt), "late")


class Director(Behavior):
    timer: int = 0

    def init(self, ctx):
        self.timer = ctx.after(0.37, "cue", {"n": 1}, repeat=True, private=True)
        ctx.tween("rotation", talos.Quat.from_yaw(2), 0.7, ease="in-out-sine", loop="yoyo")

    def on_event(self, ctx, name, data):
        if name == "cue":
            ctx.tween("position.x", ctx.rng.random(), ctx.rng.random(), ease="out-back", delay=0.05, done="there")
            ctx.session.time_scale = ctx.rng.uniform(0.5, 2)

    def update(self, ctx, dt):
        if ctx.frame == 45:
            ctx.session.pause()
        elif ctx.frame == 120:
            ctx.session.load_scene("scenes/main.scene.json", fade=5)
        elif ctx.frame == 150:
            ctx.cancel(self.timer)

    def while_paused(self, ctx):
        if ctx.frame == 60:
            ctx.session.resume()


def timers_tweens_a_pause_and_a_fade(game):
    game.spawn(Director())
    game.tween(game.world.spawn_batch(9, Transform(), Spark()).handles, "spark.life", range(9), 3, done="there")


class Tally(Behavior):
    marks: object = None

    def update(self, ctx, dt):
        self.marks.append(len(self.marks))


def a_list_that_two_behaviours_share(game):
    first, second = (game.spawn(Tally())[Tally] for _ in range(2))
    first.marks = second.marks = []


def console_variables(game):
    def tune(game, dt):
        if game.frame == 20:
            game.cvars.declare("wind", 1.0, min=0)
        elif game.frame > 20:
            game.cvars["wind"] += game.rng.random()

    game.add_system(tune)


def particles_and_labels(game):
    def celebrate(game, dt):
        torch = game["torch"]
        torch.position += Vec3(0.05, 0, 0)
        torch[talos.Particles].emitting = game.frame % 50 < 40
        torch[talos.Label].text = f"{game.particles.count} alight"
        if game.frame % 31 == 0:
            torch.teleport((game.rng.random(), 2, 0))
            game.particles.emit(talos.Spray(burst=3, speed=(0, game.frame)), torch.position, color="red")
            game.spawn(talos.Particles("sparks"), parent=torch)

    flame = talos.Spray(rate=25, per_metre=7, burst=2, inherit=0.5)
    game.spawn(talos.Particles([flame, flame]), talos.Label(), id="torch")
    game.spawn(talos.Particles("smoke", prewarm=True))
    game.add_system(celebrate)


def meshes_made_from_arrays(game):
    def reshape(game, dt):
        if game.frame % 23 == 1:
            tilt = game.rng.uniform(-0.5, 0.5)
            name = game.meshes.add(f"slope {game.frame}", [(-9, tilt, 9), (9, 0, 9), (0, 0, -9)])
            old = game["slope"]["collider"].asset
            game["slope"].set("collider", asset=name)
            game.meshes.remove(old)

    level = game.meshes.add("level", [(-9, 0, 9), (9, 0, 9), (0, 0, -9)])
    game.spawn(talos.Collider("trimesh", asset=level), id="slope", position=(0, 5, 0))
    game.spawn(talos.Collider("sphere"), talos.RigidBody(), position=(0, 6, 0))
    game.add_system(reshape)


def a_changing_sky(game):
    def drift(game, dt):
        game.environment.set(sky={"rotation": game.environment.sky.rotation + game.rng.random()})
        game.environment.effect("bloom", game.frame % 50 < 30, radius=game.rng.random())

    game.add_system(drift)


def sprites_and_a_painted_map(game):
    shutil.copytree(Path(talos.__file__).parent / "cli/templates/2d", game.project.root / "2d", dirs_exist_ok=True)
    level = game.spawn(talos.Tilemap("2d/maps/level.tmj"), position=(0, 40, 0))
    hero = game.spawn(talos.Sprite("2d/art/hero.json", "run", speed=0.7))
    game.spawn(talos.Collider(), talos.RigidBody(), position=(9.5, 32, 0))

    def dig(game, dt):
        if game.frame % 47 == 0:
            game.tilemap(level).set("ground", (9, 8 + game.frame // 47), None)
            hero.set("sprite", animation="idle" if game.frame % 2 else "run")

    game.add_system(dig)


def a_crowd_a_chase_a_link_and_a_door(game):
    agent = talos.NavAgent
    ground = game.spawn(talos.Collider(size=(12, 1, 12)), position=(0, 19.5, 0))
    door = game.spawn(talos.Collider(size=(1, 2, 9)), position=(0, 1.5, 0), parent=ground)
    game.spawn(talos.NavLink((-1.5, 20, 0), (1.5, 20, 0), "jump"))
    herd = [game.spawn(agent(speed=3 + n), position=(-3, 20, n - 3)) for n in range(6)]
    game.spawn(agent(target=herd[1].handle), talos.Controller(input="script"), position=(-5, 20, 0))

    def drive(game, dt):
        if game.frame % 20 == 1 and (sheep := game.rng.choice(herd)).alive:
            game.nav.agent(sheep).move_to((game.rng.uniform(2, 5), 20, game.rng.uniform(-5, 5)))
        if game.frame in (47, 100):  # the mesh is out of date in one of the snapshots, and new in the other
            door.position += Vec3(0, 0, 3)
            herd[game.frame % 6].despawn()
        if game.frame in (60, 130):
            game.nav.rebake()

    game.add_system(drive, "late")


def sounds_music_and_a_mix(game):
    with wave.open(str(game.project.root / "hum.wav"), "wb") as file:
        file.setparams((1, 1, 8000, 0, "NONE", ""))
        file.writeframes(bytes(range(200)) * 16)
    game.spawn(talos.Audio("hum.wav", loop=True, autoplay=True), parent=game["player"], id="fan")
    game.tween("fan", "audio.volume", 0.2, 2)

    def act(game, dt):
        if game.frame % 9 == 1:
            game.audio.play("hum.wav", pitch=game.rng.uniform(0.5, 2), at=game["ball"], fade=0.1)
        if game.frame % 40 == 5:
            game.audio.music({"hum.wav": game.rng.random(), "./hum.wav": 1} if game.frame % 80 == 5 else None)
            game.audio.bus("sfx", game.rng.random(), fade=0.5)
            game.audio.listen("player" if game.frame < 100 else None)
        game.hud["level"] = game.audio.account().level.rms

    game.add_system(act)


def animators_that_blend_fade_and_travel(game):
    Puppet(SimpleNamespace(write=lambda name, text: (game.project.root / name).write_text(text))).gait(
        "Walk", travels=True
    ).gait("Run", 4, seconds=0.5).write()
    points = [{"clip": "Walk", "at": 1}, {"clip": "Run", "at": 4}]
    states = {
        "idle": {"blend": {"param": "pace", "points": points, "strideMatch": True}},
        "roam": {"clips": ["Walk", "Run"], "rootMotion": True},
    }
    params = {"pace": {"damp": 0.3}, "speed": {"from": "speed"}}
    transitions = [{"from": "roam", "to": "idle", "when": "speed < 0.1", "exitTime": 0.8}]
    events = [{"clip": "Walk", "time": 0.3, "name": "step"}]
    parts = Mesh("puppet.gltf"), talos.Animator(states, "", params, transitions, events, fade=0.4)

    def direct(game, dt):
        if game.frame % 41 == 1:
            game.spawn(*parts, tags=["actor"])
        if game.frame % 11 == 1:
            animator = game.animator(game.rng.choice(game.find("actor")))
            animator.set_param("pace", game.rng.uniform(0, 5))
            animator.play("Run") if game.frame % 3 == 0 else animator.set("roam")

    game.spawn(*parts, tags=["actor"])
    game.add_system(direct)


def looking_reaching_and_holding(game):
    asset = runpy.run_path(Path(__file__).parents[1] / "mannequin.py")["write"](game.project.root)
    game.spawn(talos.Collider("sphere"), talos.RigidBody(), id="apple", position=(1, 45, 1))
    watch, grab = talos.LookAt(target="apple", chain=2, fade=2), talos.Reach(target="apple", fade=1.5)
    body = game.spawn(talos.Mesh(asset), talos.Animator(initial="strike", speed=0.2), watch, grab, position=(0, 40, 0))
    game.spawn(talos.Attachment("hand"), parent=body)
    game.add_system(lambda game, dt: body.set("reach", weight=game.frame // 50 % 2))


def screens_a_rebinding_and_a_held_key(game):
    root = game.project.root
    (root / "menu.html").write_text('<screen><button opens="ask">{n}</button><input type="range" bind="n"></screen>')
    (root / "ask.html").write_text("<screen modal dismissible pauses-world><input></screen>")
    meta = '{"ui": {"screens": {"menu": "menu.html", "ask": "ask.html"}, "open": ["menu"]}}'
    (root / "menu.scene.json").write_text(f'{{"format": 1, "meta": {meta}, "entities": []}}')
    game.load_scene("menu.scene.json")
    game.input.rebind("jump", keys=["J"])
    keys = {2: "Tab", 5: "Right", 100: "Tab", 120: "Return", 160: "Escape"}

    def play(game, dt):
        if key := keys.get(game.frame):
            game.input.release_all()
            game.input.key(key)
        game.ui.send({"type": "text", "text": "a"})
        game.input.point((game.frame * 5, 360))

    game.add_system(play, "input")


ROWS = [
    screens_a_rebinding_and_a_held_key,
    looking_reaching_and_holding,
    animators_that_blend_fade_and_travel,
    sounds_music_and_a_mix,
    a_crowd_a_chase_a_link_and_a_door,
    sprites_and_a_painted_map,
    a_changing_sky,
    meshes_made_from_arrays,
    particles_and_labels,
    console_variables,
    a_list_that_two_behaviours_share,
    timers_tweens_a_pause_and_a_fade,
    joints_and_forces,
    jumps_platforms_and_teleports,
    a_drifting_car_and_its_collisions,
    the_yard,
    held_input,
    behaviours_events_and_overrides,
    kernels_and_hierarchy,
    a_plugin,
    a_follow_camera,
    rigs_players_and_the_pointer,
    an_esper_world,
]
