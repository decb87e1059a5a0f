"""Generates a small project from a seed: its sources, and a script or a CMakeLists.txt.

Most choices are the right ones, so that a project has few faults or none.
"""

from dataclasses import dataclass, field
from pathlib import Path
from random import Random

from link_features import EXPORT, KINDS, Feature, mostly

# By the name that CMake has for them.
ARCHITECTURES = {
    "90": "-arch=sm_90",
    "80": "-arch=sm_80",
    "80-real": "-gencode=arch=compute_80,code=sm_80",
    "80-real;90-real": "-gencode=arch=compute_80,code=sm_80 -gencode=arch=compute_90,code=sm_90",
}


@dataclass
class Options:
    rdc: bool
    arch: str
    # For the host's compiler, and for nvcc alone.
    host: list[str]
    device: list[str]


@dataclass
class Target:
    name: str
    options: Options
    units: list["Unit"] = field(default_factory=list)
    libraries: list["Target"] = field(default_factory=list)


@dataclass
class Unit:
    name: str
    is_cuda: bool
    uses: list[int] = field(default_factory=list)
    text: str = ""

    @property
    def file(self) -> str:
        return self.name + (".cu" if self.is_cuda else ".cpp")


MAIN = """
int main(int argc, char **) {
  if (argc > 1)
    return 0;
  int *out, wrong = 0;
  cudaMalloc(&out, sizeof(int));
CALLS  return wrong;
}
"""

CHECK = """
static int fails(void (*use)(int *), int *out) {
  int got = 0;
  cudaMemset(out, 0, sizeof got);
  use(out);
  cudaMemcpy(&got, out, sizeof got, cudaMemcpyDeviceToHost);
  return cudaGetLastError() != cudaSuccess || got != 7;
}
"""


class Project:
    def __init__(self, seed: int, folder: Path, toolkit: Path) -> None:
        self.random = random = Random(seed)
        self.folder, self.toolkit = folder, toolkit
        self.uses_cmake = random.random() < 0.35
        self.features = [random.choice(KINDS)(random) for _ in range(random.randint(1, 3))]
        self.drops_unused = random.random() < 0.25
        self.usual = Options(
            rdc=any(each.needs_rdc for each in self.features) or random.random() < 0.3,
            arch=mostly(random, "90", "80", "80-real;90-real"),
            host=[random.choice(["-O0", "-O0", "-O1", "-O2", "-O3"])],
            device=["-G"] * (random.random() < 0.15))
        names = ["app"] + [name for name in ("one", "two", "shared") if random.random() < 0.55]
        self.targets = [Target(name, self.vary(self.usual)) for name in names]
        self.place_units()
        self.connect_targets()
        self.write_sources()
        if self.uses_cmake:
            self.write("CMakeLists.txt", self.cmake_lists())
        else:
            self.write("build.sh", "".join(line + "\n" for line in self.script()))

    @property
    def runs_on_hopper(self) -> bool:
        return all(target.options.arch != "80-real" for target in self.targets)

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def vary(self, usual: Options) -> Options:
        host = usual.host + ["-fvisibility=hidden"] * self.chance(0.25)
        host += ["-ffunction-sections"] * (self.drops_unused and self.chance(0.7))
        return Options(usual.rdc != self.chance(0.1),
                       self.random.choice(list(ARCHITECTURES)) if self.chance(0.1) else usual.arch,
                       host, usual.device + ["-static-global-template-stub=false"]
                       * self.chance(0.2))

    def place_units(self) -> None:
        for number, feature in enumerate(self.features):
            users = self.random.choice(self.targets)
            # Device code can never cross a shared library, so that is the rare choice.
            near = [each for each in self.targets
                    if (each.name == "shared") == (users.name == "shared")]
            providers = users if feature.stays_in_target else self.random.choice(
                near if feature.needs_rdc and self.chance(0.8) else self.targets)
            if users.name == "shared" and providers.name == "app" and self.chance(0.8):
                providers = users
            is_cuda = feature.user_is_cuda or self.chance(0.3)
            user = self.unit_in(users, is_cuda, other_than=None)
            user.uses.append(number)
            user.text += self.part(number, feature.user)
            provider = self.unit_in(providers, True, other_than=user)
            provider.text += self.part(number, feature.provider, is_movable=True)
        self.targets = [each for each in self.targets if each.units or each.name == "app"]

    def unit_in(self, target: Target, is_cuda: bool, other_than: Unit | None) -> Unit:
        old = [each for each in target.units if each.is_cuda == is_cuda and each is not other_than]
        if old and self.chance(0.5):
            return self.random.choice(old)
        target.units.append(Unit(f"{target.name}_{'abcdef'[len(target.units)]}", is_cuda))
        return target.units[-1]

    @staticmethod
    def part(number: int, text: str, is_movable: bool = False) -> str:
        if is_movable:
            text = f"// begin @\n{text}\n// end @"
        return f'#include "feature@.h"\n{text}\n'.replace("@", str(number))

    def connect_targets(self) -> None:
        app, *libraries = self.targets
        shared = [each for each in libraries if each.name == "shared"]
        self.unlinked: list[Target] = []
        for library in libraries:
            is_called = library in shared or any(unit.uses for unit in library.units)
            if not is_called and self.chance(0.1):
                self.unlinked.append(library)
            elif not is_called and shared and self.chance(0.4):
                shared[0].libraries.append(library)
            else:
                app.libraries.append(library)
        self.random.shuffle(app.libraries)

    def write(self, name: str, text: str) -> None:
        (self.folder / name).write_text(text)

    def write_sources(self) -> None:
        for number, feature in enumerate(self.features):
            self.write(f"feature{number}.h",
                       f"#pragma once\n{feature.header}\n".replace("@", str(number)))
        called = []
        for target in self.targets:
            for unit in target.units:
                # A shared library that nothing is taken from would be left out of the link.
                if unit.uses or (target.name == "shared" and unit is target.units[0]):
                    called.append(unit.name)
                    checks = "".join(f" + fails(use{number}, out)" for number in unit.uses)
                    unit.text += CHECK * bool(unit.uses)
                    unit.text += f"{EXPORT} int run_{unit.name}(int *out) {{ return 0{checks}; }}\n"
                self.write(unit.file, "#include <cuda_runtime_api.h>\n" + unit.text)
        main = Unit("main", is_cuda=False)
        self.targets[0].units.insert(0, main)
        self.write(main.file, "#include <cuda_runtime.h>\n"
                   + "".join(f"int run_{name}(int *);\n" for name in called)
                   + MAIN.replace("CALLS", "".join(f"  wrong += run_{name}(out);\n"
                                                   for name in called)))

    def feature_named(self, message: str) -> tuple[int, Feature]:
        number = int(next(each for each in message if each.isdigit()))
        return number, self.features[number]

    # Plain commands

    def script(self) -> list[str]:
        lines = [self.compile(unit, target.options) for target in self.targets
                 for unit in target.units]
        archives = [each for each in self.targets if each.name in ("one", "two")]
        has_early_links = self.chance(0.25)
        self.linked_early: list[Target] = []
        for archive in archives:
            objects = [unit.name + ".o" for unit in archive.units]
            if has_early_links and archive.options.rdc and archive not in self.unlinked:
                others = [unit.name + ".o" for other in archives for unit in other.units
                          if other is not archive and self.chance(0.3)]
                lines.append(self.device_link(archive, objects + others))
                objects.append(archive.name + "_link.o")
                self.linked_early.append(archive)
            lines.append(f"ar rcs lib{archive.name}.a " + " ".join(objects))
        for target in reversed(self.targets):
            if target not in archives:
                lines += self.link(target)
        return lines

    def compile(self, unit: Unit, options: Options) -> str:
        host = ["-fPIC", *options.host]
        files = f"{unit.file} -o {unit.name}.o"
        if not unit.is_cuda:
            return f"g++ -I{self.toolkit}/include {' '.join(host)} -c {files}"
        return " ".join(["nvcc", ARCHITECTURES[options.arch], *options.device,
                         "-Xcompiler=" + ",".join(host), "-dc" if options.rdc else "-c", files])

    def device_link(self, target: Target, inputs: list[str]) -> str:
        return (f"nvcc {ARCHITECTURES[target.options.arch]} -Xcompiler -fPIC -dlink "
                f"{' '.join(inputs)} -o {target.name}_link.o")

    def link(self, target: Target) -> list[str]:
        objects = [unit.name + ".o" for unit in target.units
                   if unit.uses or unit is target.units[0] or not self.chance(0.06)]
        static = [each for each in target.libraries if each.name != "shared"]
        libraries = ["-L."] + [f"lib{each.name}.a" if each in static and self.chance(0.5)
                               else "-l" + each.name for each in target.libraries]
        output = ["-o", "app"] if target.name == "app" else ["-shared", "-o", "libshared.so"]
        if self.chance(0.5):
            arch = [ARCHITECTURES[target.options.arch]] * (not self.chance(0.1))
            return [" ".join(["nvcc", *arch, "-cudart shared -Xcompiler -fPIC", *objects,
                              *libraries, *["-Xlinker --gc-sections"] * self.drops_unused,
                              *output])]
        lines = []
        inputs = [unit.name + ".o" for unit in target.units
                  if unit.is_cuda and target.options.rdc and not self.chance(0.05)]
        inputs += [f"lib{each.name}.a" for each in static if each.options.rdc
                   and (self.chance(0.4) if each in self.linked_early else not self.chance(0.05))]
        if (kind := self.random.random()) < 0.25:
            libraries = ["-Wl,--start-group", *libraries, "-Wl,--end-group"]
        elif kind < 0.4:
            libraries = ["-Wl,--whole-archive", *libraries, "-Wl,--no-whole-archive"]
        if inputs and not self.chance(0.12):
            lines.append(self.device_link(target, inputs))
            (libraries if self.chance(0.12) else objects).append(target.name + "_link.o")
        return lines + [" ".join([
            "g++", *objects, *libraries, f"-L{self.toolkit}/lib64",
            *["-lcudadevrt"] * self.chance(0.7), "-lcudart",
            *["-Wl,--gc-sections"] * self.drops_unused, *output])]

    # CMake

    def cmake_lists(self) -> str:
        lines = ["cmake_minimum_required(VERSION 3.20)", "set(CMAKE_CUDA_ARCHITECTURES 90)",
                 "project(generated CXX CUDA)", "set(CMAKE_CUDA_RUNTIME_LIBRARY Shared)",
                 "set(CMAKE_POSITION_INDEPENDENT_CODE ON)",
                 f"include_directories({self.toolkit}/include)",
                 f"link_directories({self.toolkit}/lib64)", "link_libraries(cudart)"]
        for target in self.targets:
            lines += self.cmake_target(target)
        static = [each for each in self.targets[0].libraries if each.name != "shared"]
        if len(static) == 2 and self.chance(0.5):
            static[0].libraries.append(static[1])
        for target in self.targets:
            if target.libraries:
                names = " ".join(each.name for each in target.libraries)
                lines.append(f"target_link_libraries({target.name} PRIVATE {names})")
        return "".join(line + "\n" for line in lines)

    def cmake_target(self, target: Target) -> list[str]:
        name, options = target.name, target.options
        sources = " ".join(unit.file for unit in target.units)
        kind = "SHARED" if name == "shared" else "STATIC"
        properties = f'CUDA_ARCHITECTURES "{options.arch}"'
        device = [*options.device, "-Xcompiler=" + "$<COMMA>".join(options.host)]
        if options.rdc and self.chance(0.15):
            device.append("-rdc=true")
        elif options.rdc:
            properties += " CUDA_SEPARABLE_COMPILATION ON"
        if name in ("one", "two") and options.rdc and target not in self.unlinked:
            properties += " CUDA_RESOLVE_DEVICE_SYMBOLS ON" * self.chance(0.3)
        lines = [f"add_executable(app {sources})" if name == "app"
                 else f"add_library({name} {kind} {sources})",
                 f"set_target_properties({name} PROPERTIES {properties})"]
        for language, flags in (("CUDA", device), ("CXX", options.host)):
            lines.append(f'target_compile_options({name} PRIVATE '
                         f'"$<$<COMPILE_LANGUAGE:{language}>:{";".join(flags)}>")')
        if self.drops_unused and name in ("app", "shared"):
            lines.append(f"target_link_options({name} PRIVATE $<HOST_LINK:LINKER:--gc-sections>)")
        return lines
