use crate::Common;
use crate::characters::Characters;
use crate::console::Console;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use fontgen_data::{CharSet, NamedSet, OutputFile, Script};
use fontgen_eval::{Benchmark, ClassifierRecipe, Comparison, Networks, Pretrained, Progress, Recognition};
use fontgen_models::{Adaptation, Device, Model};
use fontgen_train::Preset;
use std::path::{Path, PathBuf};

/// Score models on a dataset pack, or finished pictures or a font against the real ones
#[derive(clap::Args)]
#[command(after_help = "With --data, the choice of characters names those that the models were trained on\n\
    [default: gb2312,ks2350]. With --real, it names those to score.\n\n\
    Examples:\n  fontgen eval bundled runs/lf/model.safetensors --data fonts.pack --report report.html\n  \
    fontgen eval their-output/ --real ground-truth/\n  fontgen eval made.ttf --real original.ttf")]
pub(crate) struct Arguments {
    /// Model files, or `bundled`. With --real, one folder of pictures or one font
    #[arg(required = true, value_name = "MODEL")]
    inputs: Vec<PathBuf>,
    /// A pack from `fontgen dataset`. Its test designs are the unseen fonts
    #[arg(long, value_name = "PACK", required_unless_present = "real")]
    data: Option<PathBuf>,
    /// The folder or font to compare with
    #[arg(long, value_name = "PATH", conflicts_with_all = ["data", "Protocol"])]
    real: Option<PathBuf>,
    #[command(flatten)]
    characters: Characters,
    /// The width and height to score at [default: the pack's or the pictures'; 128 for fonts]
    #[arg(long, value_name = "PX")]
    size: Option<usize>,
    /// Print JSON in place of the tables
    #[arg(long)]
    json: bool,
    /// Also write an HTML page with sheets and plots
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    /// VGG-16 for LPIPS: a file, or a name on huggingface.co, which is downloaded once
    #[arg(long, value_name = "WEIGHTS", default_value = Networks::VGG)]
    vgg: Pretrained,
    /// Leave LPIPS with VGG-16 out
    #[arg(long, conflicts_with = "vgg")]
    no_vgg: bool,
    /// AlexNet for LPIPS: torchvision's alexnet-owt-7be5be79.pth
    #[arg(long, value_name = "WEIGHTS")]
    alexnet: Option<Pretrained>,
    /// Inception for FID: pytorch-fid's pt_inception-2015-12-05-6726825d.pth
    #[arg(long, value_name = "WEIGHTS")]
    inception: Option<Pretrained>,
    #[command(flatten)]
    protocol: Protocol,
}

#[derive(clap::Args)]
#[command(next_help_heading = "With --data")]
struct Protocol {
    /// The scripts to draw, joined by commas [default: the pack's]
    #[arg(long = "script", value_name = "SCRIPTS", value_delimiter = ',', value_parser = script(), ignore_case = true)]
    scripts: Vec<Script>,
    /// Characters in each table
    #[arg(long = "characters", value_name = "N", default_value_t = Benchmark::CHARACTERS)]
    count: usize,
    /// Numbers of references, joined by commas. Those after the first sweep the first table
    #[arg(long, value_name = "N", value_delimiter = ',', default_values_t = [Benchmark::REFERENCES])]
    references: Vec<usize>,
    /// How often the references are drawn anew
    #[arg(long, value_name = "N", default_value_t = Benchmark::DRAWS)]
    draws: usize,
    /// How many training designs are scored
    #[arg(long, value_name = "N", default_value_t = Benchmark::SEEN_FONTS)]
    seen_fonts: usize,
    /// Training designs that the models were not trained on, joined by commas
    #[arg(long, value_name = "DESIGNS", value_delimiter = ',')]
    skip_designs: Vec<String>,
    /// A font to take strokes from, before the bundled ones
    #[arg(long = "source", value_name = "FONT")]
    sources: Vec<PathBuf>,
    /// Steps of tuning to the references, at most
    #[arg(long, value_name = "N", default_value_t = Adaptation::default().steps)]
    adapt_steps: usize,
    /// Guess the references' characters
    #[arg(long)]
    unlabelled: bool,
    /// Take the references from another script
    #[arg(long, value_name = "SCRIPT", value_parser = script(), ignore_case = true)]
    reference_script: Option<Script>,
    /// Have LF-Font encode letters that it does not know without components, not with pseudo labels
    #[arg(long)]
    no_borrowed_components: bool,
    /// The classifiers' size: small, or paper for ResNet-50
    #[arg(long, default_value = "small")]
    preset: Preset,
    /// ImageNet weights for the paper preset to start from, such as timm/resnet50.a1_in1k
    #[arg(long, value_name = "WEIGHTS")]
    resnet: Option<Pretrained>,
    /// The length of each classifier's training [default: the preset's]
    #[arg(long, value_name = "N")]
    classifier_steps: Option<usize>,
    /// A folder that keeps the classifiers for later runs
    #[arg(long, value_name = "FOLDER")]
    classifiers: Option<PathBuf>,
    /// Leave out the metrics that need classifiers
    #[arg(long, conflicts_with = "classifiers")]
    no_classifiers: bool,
    /// Also compare augmentations for character recognition, mixing with this LF-Font model
    #[arg(long, value_name = "MODEL")]
    recognition: Option<PathBuf>,
    /// How many characters that recognises
    #[arg(long, value_name = "N", requires = "recognition", default_value_t = Recognition::new("").characters)]
    recognition_characters: usize,
}

fn script() -> impl TypedValueParser<Value = Script> {
    PossibleValuesParser::new(["han", "hangul", "kana"]).map(|name| match &name.to_lowercase()[..] {
        "han" => Script::Han,
        "hangul" => Script::Hangul,
        _ => Script::Kana,
    })
}

pub(super) fn show_progress(console: &Console) -> impl FnMut(Progress) + Send {
    |Progress { stage, done, total }| console.progress(stage, done as u64, total as u64)
}

pub(crate) fn run(arguments: Arguments, common: &Common, console: &Console) -> crate::Result {
    let Arguments {
        inputs,
        data,
        real,
        characters,
        size,
        json,
        report,
        vgg,
        no_vgg,
        alexnet,
        inception,
        protocol,
    } = arguments;
    let networks = Networks { vgg: (!no_vgg).then_some(vgg), alexnet, inception };
    if let Some(report) = &report {
        let weights =
            [&networks.vgg, &networks.alexnet, &networks.inception, &protocol.resnet].into_iter().flatten();
        let files = inputs
            .iter()
            .chain(&protocol.sources)
            .chain([&data, &real, &characters.file, &protocol.recognition].into_iter().flatten());
        OutputFile::check(report, files.map(PathBuf::as_path).chain(weights.filter_map(Pretrained::path)))?;
    }
    let (characters, device) = (characters.resolve(NamedSet::characters)?, common.device.open()?);
    let found = match (real, &inputs[..]) {
        (Some(real), [made]) => {
            let mut comparison = Comparison::new(made, real);
            (comparison.characters, comparison.size, comparison.networks, comparison.device) =
                (characters, size, networks, device);
            comparison.run(show_progress(console))?
        }
        (Some(_), _) => return Err("`--real` is compared with one folder or font. Give only one".into()),
        (None, _) => {
            let mut benchmark = protocol.benchmark(data.unwrap_or_default(), characters);
            benchmark.models = inputs
                .iter()
                .map(|path| named_model(path, &inputs, &device))
                .collect::<crate::Result<_>>()?;
            (benchmark.size, benchmark.networks, benchmark.device) = (size, networks, device);
            benchmark.seed = common.seed.unwrap_or_default();
            benchmark.run(show_progress(console))?
        }
    };
    console.result(if json { serde_json::to_string(&found)? } else { found.to_string() });
    Ok(report.iter().try_for_each(|report| OutputFile::save(report, found.to_html().as_bytes()))?)
}

/// Under its file's name, or under its path where that would not tell it from the others.
fn named_model(path: &Path, all: &[PathBuf], device: &Device) -> crate::Result<(String, Model)> {
    let model =
        if path == Path::new("bundled") { Model::bundled(device) } else { Model::load(path, device)? };
    let is_unique =
        |stem: &&std::ffi::OsStr| all.iter().filter(|other| other.file_stem() == Some(stem)).count() == 1;
    let name =
        path.file_stem().filter(|stem| is_unique(stem) && *stem != "model").unwrap_or(path.as_os_str());
    Ok((name.to_string_lossy().into_owned(), model))
}

impl Protocol {
    fn benchmark(self, data: PathBuf, seen: Option<CharSet>) -> Benchmark {
        let mut benchmark = Benchmark::new(data);
        if !self.scripts.is_empty() {
            benchmark.scripts = self.scripts;
        }
        benchmark.seen_characters = seen.unwrap_or(benchmark.seen_characters);
        benchmark.characters = self.count;
        benchmark.references = self.references;
        benchmark.draws = self.draws;
        benchmark.seen_fonts = self.seen_fonts;
        benchmark.skipped_designs = self.skip_designs;
        benchmark.sources = self.sources;
        benchmark.adaptation_steps = self.adapt_steps;
        benchmark.unlabelled = self.unlabelled;
        benchmark.reference_script = self.reference_script;
        benchmark.borrows_components = !self.no_borrowed_components;
        benchmark.classifies = !self.no_classifiers;
        benchmark.classifier_folder = self.classifiers;
        benchmark.classifier_recipe = ClassifierRecipe::new(self.preset);
        benchmark.classifier_recipe.pretrained = self.resnet;
        benchmark.classifier_recipe.steps = self.classifier_steps.or(benchmark.classifier_recipe.steps);
        benchmark.recognition = self.recognition.map(Recognition::new);
        benchmark
            .recognition
            .iter_mut()
            .for_each(|recognition| recognition.characters = self.recognition_characters);
        benchmark
    }
}
