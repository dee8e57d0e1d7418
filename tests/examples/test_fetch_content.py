"""The example plugin, with a Weft that CMake fetches from a git repository and builds."""

from hot_pixel_checks import check_job, generate
from outside import ROOT, Project, run


def make_repository(folder):
    """Of the sources as they are now, which need not be committed, nor in a checkout."""
    packages = [path.parent.name for path in ROOT.glob("*/CMakeLists.txt")]
    run("git", "init", "--bare", "--initial-branch=main", folder)
    git = ["git", f"--git-dir={folder}", f"--work-tree={ROOT}"]
    run(*git, "add", "CMakeLists.txt", "cmake", *packages, cwd=ROOT)
    author = ["-c", "user.name=test", "-c", "user.email=test@invalid", "-c", "commit.gpgSign=false"]
    run(*git, *author, "commit", "--message=Sources", cwd=ROOT)
    return folder.as_uri()


def test_the_plugin_builds_and_runs(backend, tmp_path):
    url = make_repository(tmp_path / "weft.git")
    project = Project("hot_pixels", tmp_path, "build/_deps/weft-build/bin/weft")
    on_gpu = backend == "cuda"
    quickly = ["-DWEFT_CUDA=OFF", "-DCMAKE_BUILD_TYPE=Unoptimized"]
    project.build(f"-DWEFT_GIT_URL={url}", *([] if on_gpu else quickly))
    assert not (project.folder / "build/_deps/weft-build/tests").exists()
    adcs = generate(project)
    for each in ["cuda"] if on_gpu else ["cpu", "sim"]:
        check_job(project, adcs, each)
        project.run("build/test_hot_pixels", "build/libhot_pixels.so", each)
