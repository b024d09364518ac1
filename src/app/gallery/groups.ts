interface Group {
  heading: string;
  about: string;
  /** Folders of public/examples/, with the simplest or the most inviting first. */
  ids: string[];
  /** Whether the Examples menu lists them too. */
  inMenu?: boolean;
}

/** Each example is in one. */
export const GROUPS: Group[] = [
  {
    heading: 'Kernels that move',
    about: 'Drag a slider or edit the code while they play.',
    ids: ['julia', 'fluid', 'life', 'reaction-diffusion', 'n-body', 'pixel-sort'],
    inMenu: true,
  },
  {
    heading: 'First steps',
    about: 'These are short enough to read whole.',
    ids: ['vector-add', 'blur', 'sharpen', 'particles'],
    inMenu: true,
  },
  {
    heading: 'Parallel algorithms',
    about: 'Threads work together, through barriers and atomics.',
    ids: ['sum', 'prefix-sum', 'histogram', 'transpose', 'compaction', 'radix-sort'],
  },
  {
    heading: 'Machine learning',
    about: 'Their variants go from naive to fast, and Tune finds the best for your GPU.',
    ids: ['matmul', 'matvec', 'matvec-q4', 'conv2d', 'softmax', 'layer-norm', 'linear-gelu', 'attention'],
  },
  {
    heading: 'More of Assay',
    about: 'These show tuning, kernels that call others, strided layouts and generic structs.',
    ids: ['tuning', 'linear-relu', 'strided-transpose', 'reduction-tree'],
  },
];
