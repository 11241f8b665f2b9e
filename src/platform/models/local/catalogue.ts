import { hubFile, type RemoteFile } from '../../files/download.js';
import type { Precision } from './convert/precision.js';

export interface PinnedFile {
  name: string;
  bytes?: number;
  sha256?: string;
}

/** Files of a Hugging Face repository, as they were at one commit. */
export interface Pin {
  commit: string;
  files: readonly PinnedFile[];
}

/** Journal keys hold the name, so other weights need another name. */
export interface CatalogueModel extends Pin {
  name: string;
  summary: string;
  repository: string;
  precision: Precision;
  /** A BERT encoder, for `--embedder`. The others are Llama models, for `--model`. */
  embeds?: boolean;
}

export function pinnedFile(
  repository: string,
  commit: string,
  { name, bytes, sha256 }: PinnedFile,
): RemoteFile {
  return { ...hubFile(repository, commit, name), bytes, sha256 };
}

export const defaultModel = 'smollm2-1.7b';
export const defaultEmbedder = 'all-minilm-l6-v2';

const file = (name: string, bytes: number, sha256: string): PinnedFile => ({ name, bytes, sha256 });

const smolTokenizer = [
  file('tokenizer.json', 2_104_556, '9ca9acddb6525a194ec8ac7a87f24fbba7232a9a15ffa1af0c1224fcd888e47c'),
  file('tokenizer_config.json', 3_764, '4ec77d44f62efeb38d7e044a1db318f6a939438425312dfa333b8382dbad98df'),
];

export const catalogue: readonly CatalogueModel[] = [
  {
    name: defaultModel,
    summary: 'The default. Calls tools and follows short lessons.',
    repository: 'HuggingFaceTB/SmolLM2-1.7B-Instruct',
    commit: '31b70e2e869a7173562077fd711b654946d38674',
    precision: 'q4_0',
    files: [
      file('config.json', 908, '994f50b16abb4ae00880baefe03c10260b5bd608d2bf586f7056ca05a534feea'),
      file(
        'model.safetensors',
        3_422_777_952,
        'f55217be716b6a997b97b9d8d7eb6fad02e00858f5010ec24f64603c3a98a0e8',
      ),
      ...smolTokenizer,
    ],
  },
  {
    name: 'smollm3-3b',
    summary: 'Stronger, and about half as fast.',
    repository: 'HuggingFaceTB/SmolLM3-3B',
    commit: 'fcdab600285a1a9288ed2b08a38e2499bb9cca79',
    precision: 'q4_0',
    files: [
      file('config.json', 1_915, 'c72b1031274ff4626e434d0019e88e95a767460135db9ee492eb80652b786af1'),
      file(
        'model.safetensors.index.json',
        26_899,
        'e3a7254c086c4a78f95ad5864f435d165ffed1ed8998326ce5107b4423c15b76',
      ),
      file(
        'model-00001-of-00002.safetensors',
        4_966_315_264,
        'e5eed4113a925264c33e3cdf76cd9f547c06a207ef2270914a7274a2bf685ffd',
      ),
      file(
        'model-00002-of-00002.safetensors',
        1_183_919_744,
        '6c3ad90646457295723e4da5ee8afac47006e20407b122df5174693dd8d68a43',
      ),
      file('tokenizer.json', 17_208_819, '7b6a500b662a34eb3f0374db856ba4ad7de4c81040571d78dc0d357238930005'),
      file(
        'tokenizer_config.json',
        50_387,
        '59a64b39f05ee0acf7479bbccf99a44d9e481c1a4a494eb03838ae3c35eb29be',
      ),
      file('chat_template.jinja', 5_572, 'a67c8ce5792ac7cabbdd2c00d55bcea8e5f634408502ac27473e5a02366cab39'),
    ],
  },
  {
    name: 'smollm2-360m',
    summary: 'Quicker and much weaker.',
    repository: 'HuggingFaceTB/SmolLM2-360M-Instruct',
    commit: 'a10cc1512eabd3dde888204e902eca88bddb4951',
    precision: 'q8_0',
    files: [
      file('config.json', 846, '224f72354f10d617a359cc82ad15a3c96e866b9b2ffadb81997eeea9e88e22ee'),
      file(
        'model.safetensors',
        723_674_912,
        'e6bffe7435d7ddc10fd3b9a9efd429dafbacb1cb17015fb5562664e7532bf86e',
      ),
      ...smolTokenizer,
    ],
  },
  {
    name: 'smollm2-135m',
    summary: 'For checking that the setup works.',
    repository: 'HuggingFaceTB/SmolLM2-135M-Instruct',
    commit: '12fd25f77366fa6b3b4b768ec3050bf629380bac',
    precision: 'q8_0',
    files: [
      file('config.json', 861, '8eb740e8bbe4cff95ea7b4588d17a2432deb16e8075bc5828ff7ba9be94d982a'),
      file(
        'model.safetensors',
        269_060_552,
        '5af571cbf074e6d21a03528d2330792e532ca608f24ac70a143f6b369968ab8c',
      ),
      ...smolTokenizer,
    ],
  },
  {
    name: defaultEmbedder,
    summary: 'The default embedder. Finds similar English texts.',
    repository: 'sentence-transformers/all-MiniLM-L6-v2',
    commit: '1110a243fdf4706b3f48f1d95db1a4f5529b4d41',
    precision: 'q8_0',
    embeds: true,
    files: [
      file('config.json', 612, '953f9c0d463486b10a6871cc2fd59f223b2c70184f49815e7efbcab5d8908b41'),
      file('vocab.txt', 231_508, '07eced375cec144d27c900241f3e339478dec958f92fddbc551f295c992038a3'),
      file(
        'model.safetensors',
        90_868_376,
        '53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db',
      ),
    ],
  },
];
